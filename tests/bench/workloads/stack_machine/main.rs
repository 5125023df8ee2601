struct Rng(u32);
impl Rng {
    fn next(&mut self) -> i32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        (self.0 >> 1) as i32
    }
}

#[derive(Clone, Copy)]
enum Op { Push(i32), Get(u32), Set(u32), Load, Store, Add, Mul, JumpIfLess(u32), Halt }
use Op::*;

#[inline(never)]
fn run(code: &[Op], memory: &mut [i32]) -> i32 {
    let (mut stack, mut variables) = ([0i32; 64], [0i32; 4]);
    let (mut top, mut pc) = (0, 0);
    loop {
        let op = code[pc];
        pc += 1;
        match op {
            Push(value) => { stack[top] = value; top += 1; }
            Get(slot) => { stack[top] = variables[slot as usize]; top += 1; }
            Set(slot) => { top -= 1; variables[slot as usize] = stack[top]; }
            Load => stack[top - 1] = memory[stack[top - 1] as usize],
            Store => { top -= 2; memory[stack[top + 1] as usize] = stack[top]; }
            Add => { top -= 1; stack[top - 1] = stack[top - 1].wrapping_add(stack[top]); }
            Mul => { top -= 1; stack[top - 1] = stack[top - 1].wrapping_mul(stack[top]); }
            JumpIfLess(target) => {
                top -= 2;
                if stack[top] < stack[top + 1] {
                    pc = target as usize;
                }
            }
            Halt => return stack[top - 1],
        }
    }
}

fn main() {
    let args: Vec<usize> = std::env::args().skip(1).map(|a| a.parse().expect("integer")).collect();
    let (n, rounds) = (args[0], args[1]);
    let mut rng = Rng(12345);
    let mut check = 0i32;
    let code = [
        Push(0), Set(0), Push(0), Set(1),
        Get(1), Get(0), Load, Add, Set(1),
        Get(1), Push(31), Mul, Get(0), Store,
        Get(0), Push(1), Add, Set(0),
        Get(0), Push(n as i32), JumpIfLess(4),
        Get(1), Halt,
    ];
    let mut memory: Vec<i32> = (0..n).map(|_| rng.next()).collect();
    for _ in 0..rounds {
        check = check.wrapping_mul(31).wrapping_add(run(&code, &mut memory));
    }
    println!("{check}");
}
