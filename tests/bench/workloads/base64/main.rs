struct Rng(u32);
impl Rng {
    fn next(&mut self) -> i32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        (self.0 >> 1) as i32
    }
}

const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

fn encode(data: &[u8], text: &mut [u8]) {
    for (bytes, out) in data.chunks_exact(3).zip(text.chunks_exact_mut(4)) {
        let word = (bytes[0] as usize) << 16 | (bytes[1] as usize) << 8 | bytes[2] as usize;
        out[0] = ALPHABET[word >> 18];
        out[1] = ALPHABET[word >> 12 & 63];
        out[2] = ALPHABET[word >> 6 & 63];
        out[3] = ALPHABET[word & 63];
    }
}

fn decode(text: &[u8], values: &[u8], data: &mut [u8]) -> bool {
    for (chars, out) in text.chunks_exact(4).zip(data.chunks_exact_mut(3)) {
        let a = values[chars[0] as usize] as u32;
        let b = values[chars[1] as usize] as u32;
        let c = values[chars[2] as usize] as u32;
        let d = values[chars[3] as usize] as u32;
        if (a | b | c | d) > 63 {
            return false;
        }
        let word = a << 18 | b << 12 | c << 6 | d;
        out[0] = (word >> 16) as u8;
        out[1] = (word >> 8) as u8;
        out[2] = word as u8;
    }
    true
}

fn main() {
    let args: Vec<usize> = std::env::args().skip(1).map(|a| a.parse().expect("integer")).collect();
    let (n, rounds) = (args[0], args[1]);
    let mut rng = Rng(12345);
    let mut check = 0i32;
    let mut values = [255u8; 256];
    for (i, &c) in ALPHABET.iter().enumerate() {
        values[c as usize] = i as u8;
    }
    let mut data: Vec<u8> = (0..3 * n).map(|_| rng.next() as u8).collect();
    let mut text = vec![0; 4 * n];
    let mut decoded = vec![0; 3 * n];
    for _ in 0..rounds {
        encode(&data, &mut text);
        assert!(decode(&text, &values, &mut decoded));
        let at = rng.next() as usize % n;
        check = check.wrapping_mul(31).wrapping_add(text[4 * at] as i32 + decoded[3 * at] as i32);
        data[3 * at] = data[3 * at].wrapping_add(1);
    }
    println!("{check}");
}
