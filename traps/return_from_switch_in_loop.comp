// An inlined return must leave both the switch and the loop round it
// input: fffffff9 00000004
// expect: 00000002 00000002
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer I { int start; int count; };
layout(binding = 1) buffer O { int found; int passed; };
int find(int x) {
    for (int i = 0; i < count; i++) {
        switch (x + i) { case -5: return i; default: break; }
        passed += 1;
    }
    return -1;
}
void main() { found = find(start); }
