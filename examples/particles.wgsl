// Moves particles one step under gravity, and bounces them off the floor.

struct Particle {
    position: vec2f,
    velocity: vec2f,
}

const GRAVITY = vec2f(0.0, -9.81);
const BOUNCE = 0.8;
const STEP = 1.0 / 60.0;

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;

fn advance(particle: Particle) -> Particle {
    var next = particle;
    next.velocity += GRAVITY * STEP;
    next.position += next.velocity * STEP;
    if next.position.y < 0.0 {
        next.position.y = -next.position.y;
        next.velocity.y *= -BOUNCE;
    }
    return next;
}

@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&particles) {
        particles[id.x] = advance(particles[id.x]);
    }
}
