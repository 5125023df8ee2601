const COUNT: usize = 200_000;
const STEPS: usize = 16;
const DT: f64 = 0.001;

struct Particle { x: f64, y: f64, vx: f64, vy: f64 }

fn advance(p: &mut Particle) {
    for _ in 0..STEPS {
        let square = p.x * p.x + p.y * p.y;
        let pull = DT / (square * square.sqrt());
        p.vx -= p.x * pull;
        p.vy -= p.y * pull;
        p.x += p.vx * DT;
        p.y += p.vy * DT;
    }
}

fn threads() -> usize {
    std::env::var("GLEN_THREADS").map_or(1, |text| text.parse().unwrap())
}

fn main() {
    let frames: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut particles: Vec<Particle> = (0..COUNT)
        .map(|i| Particle { x: 1.0 + i as f64 / COUNT as f64, y: 0.0, vx: 0.0, vy: 1.0 })
        .collect();
    let width = COUNT.div_ceil(threads());
    for _ in 0..frames {
        std::thread::scope(|scope| {
            for chunk in particles.chunks_mut(width) {
                scope.spawn(|| chunk.iter_mut().for_each(advance));
            }
        });
    }
    println!("{:.3}", particles.iter().fold(0.0, |sum, p| sum + p.x + p.y));
}
