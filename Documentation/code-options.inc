-M, --disassembler-style=<style>::
	Show instructions in this style of objdump's, such as `intel`. It needs objdump, and changes no type.

--prefix=<folder>::
--prefix-strip=<n>::
	Look for the source under this folder, after dropping so many folders from the start of its path.
