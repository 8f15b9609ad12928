package org.dwarfline.internal.unwind;

import java.io.IOException;
import java.util.Arrays;

/** A DWARF expression as libdw has decoded it, with the operations that call-frame information may use. Immutable. */
final class Expression {
    /** Opcode, two operands, and the offset in the encoded form. */
    static final int WORDS_PER_OPERATION = 4;

    private static final int DEREF = 0x06;
    private static final int CONST1U = 0x08;
    private static final int CONSTS = 0x11;
    private static final int DUP = 0x12;
    private static final int DROP = 0x13;
    private static final int OVER = 0x14;
    private static final int PICK = 0x15;
    private static final int SWAP = 0x16;
    private static final int ROT = 0x17;
    private static final int ABS = 0x19;
    private static final int AND = 0x1a;
    private static final int DIV = 0x1b;
    private static final int MINUS = 0x1c;
    private static final int MOD = 0x1d;
    private static final int MUL = 0x1e;
    private static final int NEG = 0x1f;
    private static final int NOT = 0x20;
    private static final int OR = 0x21;
    private static final int PLUS = 0x22;
    private static final int PLUS_UCONST = 0x23;
    private static final int SHL = 0x24;
    private static final int SHR = 0x25;
    private static final int SHRA = 0x26;
    private static final int XOR = 0x27;
    private static final int BRA = 0x28;
    private static final int EQ = 0x29;
    private static final int GE = 0x2a;
    private static final int GT = 0x2b;
    private static final int LE = 0x2c;
    private static final int LT = 0x2d;
    private static final int NE = 0x2e;
    private static final int SKIP = 0x2f;
    private static final int LIT0 = 0x30;
    private static final int REG0 = 0x50;
    private static final int BREG0 = 0x70;
    private static final int REGX = 0x90;
    private static final int BREGX = 0x92;
    private static final int DEREF_SIZE = 0x94;
    private static final int NOP = 0x96;
    private static final int CALL_FRAME_CFA = 0x9c;
    private static final int STACK_VALUE = 0x9f;

    private static final int BRANCH_SIZE = 3;
    private static final int MAX_STEPS = 1000;

    private final long[] words;

    Expression(long[] all, int start, int operationCount) {
        words = Arrays.copyOfRange(all, start, start + WORDS_PER_OPERATION * operationCount);
    }

    /** Whether it gives a register's value, and not the address where that is saved. */
    boolean isValue() {
        long last = words[words.length - WORDS_PER_OPERATION];
        return last == STACK_VALUE || last == REGX;
    }

    /** Whether it is the frame's address plus {@link #offset}, as nearly every register's rule is. */
    boolean isOffsetFromFrame() {
        return words[0] == CALL_FRAME_CFA
                && (words.length == WORDS_PER_OPERATION
                        || (words.length == 2 * WORDS_PER_OPERATION && words[WORDS_PER_OPERATION] == PLUS_UCONST));
    }

    long offset() {
        return words.length == WORDS_PER_OPERATION ? 0 : words[WORDS_PER_OPERATION + 1];
    }

    long evaluate(Registers registers, StackMemory memory, long frameAddress) throws IOException {
        if (isOffsetFromFrame()) {
            return frameAddress + offset();
        }
        if (words.length == WORDS_PER_OPERATION && words[0] == BREGX) {
            return DeadEnd.read(registers, words[1]) + words[2];
        }
        Operands stack = new Operands();
        int steps = 0;
        for (int at = 0; at < words.length; ) {
            if (++steps > MAX_STEPS) {
                throw damaged("does not end");
            }
            int opcode = (int) words[at];
            if (opcode == SKIP || opcode == BRA) {
                at = opcode == SKIP || stack.pop() != 0 ? target(at) : at + WORDS_PER_OPERATION;
                continue;
            }
            long operand = words[at + 1];
            switch (opcode) {
                case CALL_FRAME_CFA -> stack.push(frameAddress);
                case REGX -> stack.push(DeadEnd.read(registers, operand));
                case BREGX -> stack.push(DeadEnd.read(registers, operand) + words[at + 2]);
                case DEREF -> stack.push(DeadEnd.read(memory, stack.pop()));
                case DEREF_SIZE -> stack.push(DeadEnd.read(memory, stack.pop()) & -1L >>> (Long.SIZE - 8 * operand));
                default -> {
                    if (opcode >= BREG0 && opcode < REGX) {
                        stack.push(DeadEnd.read(registers, opcode - BREG0) + operand);
                    } else {
                        calculate(opcode, operand, stack);
                    }
                }
            }
            at += WORDS_PER_OPERATION;
        }
        return stack.pop();
    }

    private int target(int branch) throws DeadEnd {
        long offset = words[branch + 3] + BRANCH_SIZE + (short) words[branch + 1];
        for (int at = 0; at < words.length; at += WORDS_PER_OPERATION) {
            if (words[at + 3] == offset && words[at] != CALL_FRAME_CFA) {
                return at;
            }
        }
        if (offset < words[words.length - 1]) {
            throw damaged("branches into an operation");
        }
        return words.length;
    }

    private static void calculate(int opcode, long operand, Operands stack) throws DeadEnd {
        switch (opcode) {
            case NOP, STACK_VALUE -> {}
            case DUP -> stack.push(stack.peek(0));
            case OVER -> stack.push(stack.peek(1));
            case PICK -> stack.push(stack.peek(operand));
            case DROP -> stack.pop();
            case SWAP -> stack.sinkTop(1);
            case ROT -> stack.sinkTop(2);
            case ABS -> stack.push(Math.abs(stack.pop()));
            case NEG -> stack.push(-stack.pop());
            case NOT -> stack.push(~stack.pop());
            case PLUS_UCONST -> stack.push(stack.pop() + operand);
            default -> {
                if (opcode >= CONST1U && opcode <= CONSTS) {
                    stack.push(operand);
                } else if (opcode >= LIT0 && opcode < REG0) {
                    stack.push(opcode - LIT0);
                } else {
                    long right = stack.pop();
                    stack.push(combine(opcode, stack.pop(), right));
                }
            }
        }
    }

    private static long combine(int opcode, long left, long right) throws DeadEnd {
        if ((opcode == DIV || opcode == MOD) && right == 0) {
            throw damaged("divides by zero");
        }
        return switch (opcode) {
            case AND -> left & right;
            case OR -> left | right;
            case XOR -> left ^ right;
            case PLUS -> left + right;
            case MINUS -> left - right;
            case MUL -> left * right;
            case DIV -> left / right;
            case MOD -> Long.remainderUnsigned(left, right);
            case SHL -> left << right;
            case SHR -> left >>> right;
            case SHRA -> left >> right;
            case EQ -> left == right ? 1 : 0;
            case NE -> left != right ? 1 : 0;
            case GE -> left >= right ? 1 : 0;
            case GT -> left > right ? 1 : 0;
            case LE -> left <= right ? 1 : 0;
            case LT -> left < right ? 1 : 0;
            default -> throw damaged("has the unsupported operation 0x" + Integer.toHexString(opcode));
        };
    }

    private static DeadEnd damaged(String how) {
        return new DeadEnd("an expression in the call-frame information " + how);
    }

    private static final class Operands {
        private final long[] values = new long[32];
        private int size;

        void push(long value) throws DeadEnd {
            if (size == values.length) {
                throw damaged("overflows its stack");
            }
            values[size++] = value;
        }

        long peek(long depth) throws DeadEnd {
            if (depth < 0 || depth >= size) {
                throw damaged("lacks an operand");
            }
            return values[size - 1 - (int) depth];
        }

        long pop() throws DeadEnd {
            long top = peek(0);
            size--;
            return top;
        }

        /** Moves the top below so many others. */
        void sinkTop(int count) throws DeadEnd {
            var _ = peek(count);
            long top = values[size - 1];
            System.arraycopy(values, size - 1 - count, values, size - count, count);
            values[size - 1 - count] = top;
        }
    }
}
