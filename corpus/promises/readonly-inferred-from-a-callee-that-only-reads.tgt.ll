declare void @unknown0(ptr)

define void @h0(ptr %p) #0 {
entry:
  call void @unknown0(ptr %p)
  ret void
}

define void @f(ptr readonly captures(address) %p) #0 {
entry:
  call void @h0(ptr %p)
  ret void
}

attributes #0 = { nofree memory(read) }
