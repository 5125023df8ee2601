# Glen profile, format 1
# IR level Instrumentation Flag
:ir
glen.drop#<List<i32>>
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
1

glen.drop#<List<str>>
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
1

glen.drop#<[]i32>
# Func Hash:
784007059655560962
# Num Counters:
2
# Counter Values:
1
1

glen.drop#<[]str>
# Func Hash:
784007059655560962
# Num Counters:
2
# Counter Values:
1
1

glen_main
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
1

main.entry#bridge
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
1

main.lambda#1
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
100

main.main
# Func Hash:
238984481941143025
# Num Counters:
3
# Counter Values:
1
0
0

main.weigh
# Func Hash:
784007059655560962
# Num Counters:
2
# Counter Values:
100
1

stdlib.core.__call#adapter<i32, lambda#1>
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
80

stdlib.core.appendText
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
2

stdlib.core.appendText<i32>
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
1

stdlib.core.args
# Func Hash:
238984484192946740
# Num Counters:
3
# Counter Values:
1
1
0

stdlib.core.beginPrint
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
2

stdlib.core.finishPrint
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
2

stdlib.core.isEmpty<i32>
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
1

stdlib.core.iterationCount<i32>
# Func Hash:
238984484656208796
# Num Counters:
3
# Counter Values:
1
1
0

stdlib.core.lambda#1<i32, lambda#1>
# Func Hash:
146835646621254984
# Num Counters:
2
# Counter Values:
100
80

stdlib.core.parallelFor<lambda#1>#worker
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
80

stdlib.core.parallelMap<i32, lambda#1>
# Func Hash:
784007058953177093
# Num Counters:
2
# Counter Values:
1
0

stdlib.core.rangeThrough<i32>
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
1

stdlib.math.oneIf
# Func Hash:
382993475055910911
# Num Counters:
2
# Counter Values:
2
0

stdlib.optutils.get<i32>
# Func Hash:
784007058953177093
# Num Counters:
2
# Counter Values:
1
0

stdlib.spans.isEmpty<u8>
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
1

stdlib.spans.slice<u8>
# Func Hash:
238984481941143025
# Num Counters:
3
# Counter Values:
1
0
0

stdlib.stringutils.bytes
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
1

stdlib.stringutils.isEmpty
# Func Hash:
742261418966908927
# Num Counters:
1
# Counter Values:
1

stdlib.stringutils.parseDigits
# Func Hash:
414921809196718333
# Num Counters:
7
# Counter Values:
0
3
0
0
1
0
0

stdlib.stringutils.parseI64
# Func Hash:
331779890334330586
# Num Counters:
8
# Counter Values:
0
0
1
0
1
0
0
0

stdlib.stringutils.parseInt
# Func Hash:
1124680652709353083
# Num Counters:
3
# Counter Values:
0
1
1

# checksum a2ba7bd769275518
