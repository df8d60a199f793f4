// The functions of the C library that llc calls by itself, as IR. Their accesses are volatile, so that they stay loops.

/** `body` has `%index`, which goes from 0 up to `%size`, and ends in the block `%again`. */
const eachByte = (body: string): string => `
entry:
  br label %test
test:
  %index = phi i64 [ 0, %entry ], [ %following, %again ]
  %isOver = icmp eq i64 %index, %size
  br i1 %isOver, label %done, label %body
body:${body}
  br label %again
again:
  %following = add i64 %index, 1
  br label %test
done:`;

export const LIBRARY = `
define ptr @memmove(ptr %to, ptr %from, i64 %size) {${eachByte(`
  %goesUp = icmp ult ptr %to, %from
  %left = sub i64 %size, %index
  %fromEnd = sub i64 %left, 1
  %offset = select i1 %goesUp, i64 %index, i64 %fromEnd
  %source = getelementptr i8, ptr %from, i64 %offset
  %target = getelementptr i8, ptr %to, i64 %offset
  %byte = load volatile i8, ptr %source
  store volatile i8 %byte, ptr %target`)}
  ret ptr %to
}

; It goes forwards, so that a copy which needed memmove shows.
define ptr @memcpy(ptr %to, ptr %from, i64 %size) {${eachByte(`
  %source = getelementptr i8, ptr %from, i64 %index
  %target = getelementptr i8, ptr %to, i64 %index
  %byte = load volatile i8, ptr %source
  store volatile i8 %byte, ptr %target`)}
  ret ptr %to
}

define ptr @memset(ptr %to, i8 %byte, i64 %size) {${eachByte(`
  %target = getelementptr i8, ptr %to, i64 %index
  store volatile i8 %byte, ptr %target`)}
  ret ptr %to
}

define signext i32 @memcmp(ptr %left, ptr %right, i64 %size) {${eachByte(`
  %leftAt = getelementptr i8, ptr %left, i64 %index
  %rightAt = getelementptr i8, ptr %right, i64 %index
  %leftByte = load volatile i8, ptr %leftAt
  %rightByte = load volatile i8, ptr %rightAt
  %isSame = icmp eq i8 %leftByte, %rightByte
  br i1 %isSame, label %same, label %differs
differs:
  %isLess = icmp ult i8 %leftByte, %rightByte
  %order = select i1 %isLess, i32 -1, i32 1
  ret i32 %order
same:`)}
  ret i32 0
}

define signext i32 @bcmp(ptr %left, ptr %right, i64 %size) {
  %order = call i32 @memcmp(ptr %left, ptr %right, i64 %size) nobuiltin
  ret i32 %order
}
`;
