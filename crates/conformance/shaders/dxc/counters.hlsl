#include "common.hlsli"
struct Queues { AppendStructuredBuffer<float4> output; ConsumeStructuredBuffer<float4> input; };
AppendStructuredBuffer<float4> visible;
ConsumeStructuredBuffer<float4> pending;
RWStructuredBuffer<uint> slots;
static RWStructuredBuffer<uint> alias = slots;
void move(Queues q) { q.output.Append(q.input.Consume()); }
RWStructuredBuffer<uint> pick() { return alias; }
[numthreads(1, 1, 1)] void main() {
    Queues q;
    q.output = visible;
    q.input = pending;
    move(q);
    RWStructuredBuffer<uint> s = pick();
    s[s.IncrementCounter() & 3] = choice;
}
