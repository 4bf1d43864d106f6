passed::
	The value is passed as a parameter of this type.
stored::
	The value is stored in a field of this type.
returned::
	The value is returned as this type.
flows::
	The value becomes a variable of this type where paths meet.
elsewhere::
	A variable of this type holds the value later, or on another path.
unset-variable::
	The variable has one location for all its scope, and may not be set yet.
union-member::
	The pointer was loaded from a union that may hold others.
tag-bits::
	Taking a tag from a pointer's low or top bits leaves the same object.
loop-step::
	A pointer that a loop moves stays in its object.
next-element::
	What lies past the end is another element, as the function steps through such an array.
hidden-scale::
	The index was multiplied by the element's size where that cannot be seen.
folded-index::
	An address just before an array is of an element, as in `a[i - 1]`.
container::
	What lies outside the object is in a struct around it, of a type that the function uses.
subclass::
	What lies past the object is in the only struct that starts with it and has a field there.
spill::
	A store just before a variable is said to be in a stack slot puts it there.
stack-object::
	These bytes of the stack hold an object of this type at another time.
global-name::
	A global with no type is of the struct that it is named after, and has the size of. With BTF only.
tagged-word::
	This member is declared as a number, but is known to hold a pointer with flags in it.
holder::
	Of all structs that hold the object, only this one has fields at all that the function touches around it. With BTF only.
callers::
	Every caller whose argument has a type passes this one.
callee::
	The function that takes or returns the value uses it as this type.
array::
	No struct holds the object, and all that the function touches after it fits more of its kind. With BTF only.
one-path::
	Where paths meet, the value has this type on some and no type on the others. With BTF only.
header::
	What lies before a pointer to bytes is in the only struct that ends with such bytes and has a field there.
known-sum::
	The address is the sum of two members that is known to lead to this struct, as in `skb_shinfo()`.
decoded::
	The inlined function that decodes the pointer returns this type.
whole-object::
	The code finds a virtual base without the vtable, so the object is of just this class.
