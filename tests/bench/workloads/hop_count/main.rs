struct Rng(u32);
impl Rng {
    fn next(&mut self) -> i32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        (self.0 >> 1) as i32
    }
}

struct Graph {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

fn total_hops(graph: &Graph, source: usize) -> i32 {
    let n = graph.starts.len() - 1;
    let mut hops = vec![-1; n];
    let mut queue = Vec::with_capacity(n);
    hops[source] = 0;
    queue.push(source as u32);
    let (mut total, mut head) = (0, 0);
    while head < queue.len() {
        let node = queue[head] as usize;
        head += 1;
        total += hops[node];
        let edges = graph.starts[node] as usize..graph.starts[node + 1] as usize;
        for &target in &graph.targets[edges] {
            if hops[target as usize] < 0 {
                hops[target as usize] = hops[node] + 1;
                queue.push(target);
            }
        }
    }
    total
}

fn main() {
    let args: Vec<usize> = std::env::args().skip(1).map(|a| a.parse().expect("integer")).collect();
    let (n, rounds) = (args[0], args[1]);
    let mut rng = Rng(12345);
    let mut check = 0i32;
    let mut graph = Graph { starts: Vec::with_capacity(n + 1), targets: Vec::with_capacity(6 * n) };
    graph.starts.push(0);
    for _ in 0..n {
        for _ in 0..2 + rng.next() % 5 {
            graph.targets.push(rng.next() as u32 % n as u32);
        }
        graph.starts.push(graph.targets.len() as u32);
    }
    for _ in 0..rounds {
        check = check.wrapping_mul(31).wrapping_add(total_hops(&graph, rng.next() as usize % n));
    }
    println!("{check}");
}
