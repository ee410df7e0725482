"""Usage: problems.py PROBLEMS ANSWERS

Writes seeded problems for calculator.c, and the answers that Python's own integers give.
"""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

Problem = tuple[list[str], str]

# Around the edges of a half limb, of a limb, and of the kernels' blocks of limbs.
SHORT_LENGTHS = 2, 31, 32, 33, 63, 64, 65, 128, 191, 256
LONG_LENGTHS = 511, 512, 513, 1024, 1031, 2048, 2113, 4096
RSA_EXPONENT = 65537

generator = random.Random(1)


def hexadecimal(number: int, bits: int = 0) -> str:
    """In whole bytes: as many as `bits` take, or else as few as the number does."""
    return number.to_bytes(((bits or number.bit_length() or 1) + 7) // 8, "big").hex()


def odd_number(bits: int) -> int:
    return generator.getrandbits(bits) | 1 << (bits - 1) | 1


def prime(bits: int) -> int:
    """By Fermat's test, which is enough for random numbers."""
    while True:
        p = odd_number(bits)
        promising = p % RSA_EXPONENT != 1 and all(p % d for d in range(3, 999, 2))
        if promising and pow(2, p - 1, p) == 1:
            return p


def arithmetic(bits: int, a: int) -> Iterator[Problem]:
    double = 16 * ((bits + 7) // 8)
    b = odd_number(bits)
    base, exponent = odd_number(bits + 70), odd_number(min(bits, 130))
    yield ["product", hexadecimal(a), hexadecimal(b)], hexadecimal(a * b, double)
    yield ["square", hexadecimal(a)], hexadecimal(a * a, double)
    power = pow(base, exponent, a)
    yield ["power", *map(hexadecimal, (a, base, exponent))], hexadecimal(power, bits)


def rsa(p: int, q: int) -> Problem:
    n, e = p * q, RSA_EXPONENT
    bits = n.bit_length()
    key = n, e, p, q, pow(e, -1, p - 1), pow(e, -1, q - 1), pow(q, -1, p)
    signature, coins = generator.randrange(n), generator.getrandbits(bits)
    inputs = hexadecimal(pow(signature, e, n), bits), hexadecimal(coins, bits)
    return ["rsa", *map(hexadecimal, key), *inputs], hexadecimal(signature, bits)


def problems() -> Iterator[Problem]:
    for bits in SHORT_LENGTHS + LONG_LENGTHS:
        yield from arithmetic(bits, odd_number(bits))
        yield from arithmetic(bits, (1 << bits) - 1)  # the most carries
    for p_bits, q_bits in (257, 300), (512, 512), (1024, 1024):
        yield rsa(prime(p_bits), prime(q_bits))


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    solved = list(problems())
    Path(sys.argv[1]).write_text("".join(" ".join(words) + "\n" for words, _ in solved))
    Path(sys.argv[2]).write_text("".join(answer + "\n" for _, answer in solved))


if __name__ == "__main__":
    main()
