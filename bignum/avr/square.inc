/*
 * Assembler macros for squaring on an AVR with a multiplier, after Kim, Park and Lee, "Optimizing
 * Multiprecision Squaring for Efficient Public Key Cryptography on 8-bit Sensor Nodes" (2009).
 *
 *     a^2 = 2 * (sum over i < j of a[i] a[j] 256^(i+j)) + (sum over i of a[i]^2 256^(2i))
 *
 * The operand is cut into blocks of four bytes. Column k sums the products of blocks i <= j with
 * i + j = k in eight registers, and then stores bytes 4k to 4k + 3 of the result. A carry out of an
 * addition does not ripple upwards: a register of its own, a catcher, counts it until the column
 * ends. The two methods differ only in where they double:
 *
 *     LAZY_DOUBLING    doubles each finished four bytes once, and then adds the squares
 *     CARRY_CATCHER    doubles each product, and adds the squares among the products
 *
 * Every loop and condition here is the assembler's. The code that comes out has no branch, and its
 * addresses are constant offsets from its two arguments.
 */

#define LAZY_DOUBLING 1
#define CARRY_CATCHER 2

/*
 * The registers, by number. A place is a byte's position in the current column. SUM is a ring, in
 * which the upper half of one column is the lower half of the next without being moved.
 */
#define SUM(place) (2 + (4 * column + (place)) % 8) /* places 0 to 7 */
#define LEFT 10                                     /* four bytes: the block `in_left` */
#define RIGHT 14                                    /* four bytes: the block `in_right` */
#define HELD 18                                     /* two bytes: a product that awaits another */
#define CATCHER(place) (16 + (place))               /* places 4 to 8 */
#define ZERO 25                                     /* after CATCHER(8), so that movw reads both */
#define OWED 28                                     /* minus the carry of double_and_add_squares */
/* X walks the result, Z points at the operand, and mul writes r1:r0. */

/* HELD = a * b, and r1:r0 = c * d: together, one number of four bytes. */
.macro multiply_pair a, b, c, d
    mul     \a, \b
    movw    HELD, r0
    mul     \c, \d
.endm

/* Adds that number at `place`, 0 to 4. No carry is caught below place 4. */
.macro accumulate place
    add     SUM(\place), HELD
    adc     SUM(\place + 1), HELD + 1
    adc     SUM(\place + 2), r0
    adc     SUM(\place + 3), r1
    adc     CATCHER(\place + 4), ZERO
.endm

/* Adds the cross products u[i] v[j] and u[k] v[l], where k + l = i + j + 2. */
.macro add_pair u, v, i, j, k, l
    multiply_pair \u+\i, \v+\j, \u+\k, \v+\l
    accumulate \i+\j
    .if method == CARRY_CATCHER
        accumulate \i+\j
    .endif
.endm

/* Sets places `place` to `place` + 3, which hold nothing yet, to a * b and c * d. */
.macro set_pair place, a, b, c, d
    mul     \a, \b
    movw    SUM(\place), r0
    mul     \c, \d
    movw    SUM(\place + 2), r0
.endm

/* Doubles places `place` to `place` + 3, and leaves the top bit in the carry flag. */
.macro double place
    lsl     SUM(\place)
    rol     SUM(\place + 1)
    rol     SUM(\place + 2)
    rol     SUM(\place + 3)
.endm

/* Loads a block into LEFT or RIGHT, unless `resident` says that it is there already. */
.macro load registers, resident, block
    .if \resident != \block
        .irp i, 0, 1, 2, 3
            ldd     \registers + \i, Z + 4 * (\block) + \i
        .endr
        .set \resident, \block
    .endif
.endm

/* Adds the 16 products of block `low` and its partner in this column. */
.macro add_block_product low
    load LEFT, in_left, \low
    load RIGHT, in_right, column-\low
    .if upper_half_empty
        set_pair 4, LEFT+1, RIGHT+3, LEFT+3, RIGHT+3
        .if method == CARRY_CATCHER
            double 4
            adc     CATCHER(8), ZERO
        .endif
        .set upper_half_empty, 0
    .else
        add_pair LEFT, RIGHT, 1, 3, 3, 3
    .endif
    add_pair LEFT, RIGHT, 0, 0, 0, 2
    add_pair LEFT, RIGHT, 0, 1, 0, 3
    add_pair LEFT, RIGHT, 1, 0, 1, 2
    add_pair LEFT, RIGHT, 1, 1, 2, 2
    add_pair LEFT, RIGHT, 2, 0, 3, 1
    add_pair LEFT, RIGHT, 2, 1, 2, 3
    add_pair LEFT, RIGHT, 3, 0, 3, 2
.endm

/* Adds the six cross products within the block at `u`, and for CARRY_CATCHER its four squares. */
.macro add_block_square u
    .if method == CARRY_CATCHER
        .if upper_half_empty
            set_pair 4, \u+2, \u+2, \u+3, \u+3
        .else
            multiply_pair \u+2, \u+2, \u+3, \u+3
            accumulate 4
        .endif
        .if column == 0
            set_pair 0, \u, \u, \u+1, \u+1
        .else
            multiply_pair \u, \u, \u+1, \u+1
            accumulate 0
        .endif
    .elseif upper_half_empty
        /* This is the column's only block, so CATCHER(8):ZERO is still zero. */
        movw    SUM(4), CATCHER(8)
        movw    SUM(6), CATCHER(8)
        .if column == 0
            movw    SUM(0), CATCHER(8)
            movw    SUM(2), CATCHER(8)
        .endif
    .endif
    add_pair \u, \u, 0, 1, 0, 3
    add_pair \u, \u, 0, 2, 1, 3
    add_pair \u, \u, 1, 2, 2, 3
.endm

/*
 * Adds a column's products. Even columns go from the outermost pair of blocks to the middle, and
 * odd ones back out, so that each starts on blocks that the one before left in the registers.
 */
.macro add_column
    .set upper_half_empty, 1
    .set innermost, (column + 1) / 2 - 1
    .set outermost, 0
    .if column >= blocks
        .set outermost, column - blocks + 1
    .endif

    .set step, 0
    .rept innermost - outermost + 1
        .if column % 2
            add_block_product (innermost-step)
        .else
            add_block_product (outermost+step)
        .endif
        .set step, step + 1
    .endr

    .if column == 2 * in_right
        add_block_square RIGHT
    .elseif column % 2 == 0
        load LEFT, in_left, column/2
        add_block_square LEFT
    .endif
.endm

/* Moves the count at place 8 to place 4, where the next column has it, and zeroes the others. */
.macro shift_catchers
    movw    CATCHER(4), CATCHER(8)
    clr     CATCHER(8)
    movw    CATCHER(6), CATCHER(8)
.endm

/*
 * Adds the caught carries to the upper half. A catcher cannot overflow: it counts at most four for
 * each of a column's eight block products, and a few more.
 */
.macro release_catchers
    add     SUM(4), CATCHER(4)
    adc     SUM(5), CATCHER(5)
    adc     SUM(6), CATCHER(6)
    adc     SUM(7), CATCHER(7)
    .if column < last_column - 1
        adc     CATCHER(8), ZERO
        shift_catchers
    .endif
.endm

/* r1:r0 = a[index]^2 */
.macro square_byte index
    .if (\index) / 4 == in_left
        mul     LEFT + (\index) % 4, LEFT + (\index) % 4
    .elseif (\index) / 4 == in_right
        mul     RIGHT + (\index) % 4, RIGHT + (\index) % 4
    .else
        ldd     r0, Z + \index
        mul     r0, r0
    .endif
.endm

/*
 * The lazy step: doubles the finished lower half, and adds the two squares that fall on it.
 *
 * That carries up to 2, which must not join the upper half, or it would be doubled with it. It
 * waits in OWED and joins the next column's squares. That cannot carry in turn, since a square is
 * at most 249 modulo 256.
 */
.macro double_and_add_squares
    square_byte 2*column
    movw    HELD, r0
    square_byte 2*column+1
    .if column > 0
        sub     HELD, OWED
    .endif
    double 0
    .if column < last_column
        sbc     OWED, OWED
    .endif
    add     SUM(0), HELD
    adc     SUM(1), HELD + 1
    adc     SUM(2), r0
    adc     SUM(3), r1
    .if column < last_column
        sbc     OWED, ZERO
    .endif
.endm

/*
 * Defines void name(uint8_t r[bits / 4], const uint8_t a[bits / 8]) for avr-gcc's ABI, in a section
 * of its own, which --gc-sections drops if nothing calls it.
 */
.macro define_square name, bits, how
    .if (\bits) % 32 || (\bits) < 32 || (\bits) > 512 /* ldd reaches 64 bytes */
        .error "the length must be a multiple of 32 bits, from 32 to 512"
        .exitm
    .endif
    .set method, \how
    .set blocks, (\bits) / 32
    .set last_column, 2 * blocks - 1
    .set in_left, -1
    .set in_right, -1

    .section .text.\name, "ax", @progbits
    .global \name
    .type \name, @function
\name:
    .irp saved, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
        push    \saved
    .endr
    .if method == LAZY_DOUBLING
        push    OWED
    .endif
    movw    r26, r24
    movw    r30, r22
    clr     ZERO
    clr     CATCHER(8)
    movw    CATCHER(4), CATCHER(8)
    movw    CATCHER(6), CATCHER(8)

    .set column, 0
    .rept last_column + 1
        .if column < last_column /* the last has no products of its own */
            add_column
            release_catchers
        .endif
        .if method == LAZY_DOUBLING
            double_and_add_squares
        .endif
        .irp place, 0, 1, 2, 3
            st      X+, SUM(\place)
        .endr
        .set column, column + 1
    .endr

    clr     r1
    .if method == LAZY_DOUBLING
        pop     OWED
    .endif
    .irp saved, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2
        pop     \saved
    .endr
    ret
    .size \name, . - \name
.endm
