! Touches fresh pages through a module's descriptor, and through an argument on the stack.
module grid
  type cell
    real(8) :: heat, flow
  end type
  type(cell), allocatable :: cells(:)
contains
  subroutine warm(i)
    cells(i)%flow = 1
  end subroutine
  subroutine seventh(a, b, c, d, e, n, values)
    real(4) :: values(n)
    values(n) = a + b + c + d + e
  end subroutine
end module

program main
  use grid
  real(4), allocatable :: values(:)
  allocate(cells(100000), values(1000000))
  call warm(50000)
  call seventh(1., 2., 3., 4., 5., 500000, values)
  print *, cells(50000)%flow, values(500000)
end program
