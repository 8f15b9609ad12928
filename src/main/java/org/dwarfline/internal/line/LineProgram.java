package org.dwarfline.internal.line;

import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.jspecify.annotations.Nullable;

/** One program of .debug_line, versions 2 to 5, and the state machine of section 6.2 of DWARF 5 that runs it. */
public final class LineProgram {
    private static final int EXTENDED = 0;
    private static final int COPY = 1;
    private static final int ADVANCE_PC = 2;
    private static final int ADVANCE_LINE = 3;
    private static final int SET_FILE = 4;
    private static final int SET_COLUMN = 5;
    private static final int NEGATE_STMT = 6;
    private static final int CONST_ADD_PC = 8;
    private static final int FIXED_ADVANCE_PC = 9;

    private static final int END_SEQUENCE = 1;
    private static final int SET_ADDRESS = 2;
    private static final int DEFINE_FILE = 3;
    private static final int SET_DISCRIMINATOR = 4;

    private static final int MAX_PREAMBLE_LENGTH = 24;

    private final ByteReader reader;
    private final int instructionSize;
    private final int operationsPerInstruction;
    private final int lineBase;
    private final int lineRange;
    private final int opcodeBase;
    private final int operandCounts;
    private final int firstOpcode;
    private final FileTable files;

    private final boolean startsAsStatement;

    private boolean isStatement;
    private long address;
    private long operation;
    private int file;
    private int line;
    private int column;
    private int discriminator;

    /** Reads the header. Before version 5, relative paths need the unit's compilation directory. */
    public static LineProgram at(DebugSections sections, long offset, byte @Nullable [] compilationDirectory)
            throws FormatException {
        return new LineProgram(
                sections,
                sections.window(DebugSection.LINE, offset, ProgramChain.sizeAt(sections, offset)),
                compilationDirectory);
    }

    /** The same as {@code at(...).files()}, without a copy of the opcodes. */
    public static FileTable filesAt(DebugSections sections, long offset, byte @Nullable [] compilationDirectory)
            throws FormatException {
        ByteReader start = sections.windowUpTo(DebugSection.LINE, offset, MAX_PREAMBLE_LENGTH);
        long headerLength = readPreamble(start).headerLength();
        return new LineProgram(
                        sections,
                        sections.window(DebugSection.LINE, offset, start.position() + headerLength),
                        compilationDirectory)
                .files;
    }

    private record Preamble(Encoding encoding, long headerLength) {}

    private static Preamble readPreamble(ByteReader reader) throws FormatException {
        Encoding.readLength(reader);
        int offsetSize = Encoding.offsetSizeAfter(reader.position());
        int version = Encoding.readVersion(reader);
        int addressSize = version >= 5 ? reader.u8() : 0;
        reader.skip(version >= 5 ? 1 : 0);
        return new Preamble(new Encoding(version, offsetSize, addressSize), reader.unsigned(offsetSize));
    }

    private LineProgram(DebugSections sections, ByteReader reader, byte @Nullable [] compilationDirectory)
            throws FormatException {
        this.reader = reader;
        Preamble preamble = readPreamble(reader);
        int parameters = reader.position();
        reader.skip(preamble.headerLength());
        firstOpcode = reader.position();
        reader.seek(parameters);
        instructionSize = reader.u8();
        operationsPerInstruction = preamble.encoding().version() >= 4 ? Math.max(1, reader.u8()) : 1;
        startsAsStatement = reader.u8() != 0;
        lineBase = (byte) reader.u8();
        lineRange = reader.u8();
        opcodeBase = reader.u8();
        if (lineRange == 0 || opcodeBase == 0) {
            throw reader.error("a line range or opcode base of 0");
        }
        operandCounts = reader.position();
        reader.skip(opcodeBase - 1);
        files = new FileTable(sections, reader, preamble.encoding(), compilationDirectory);
    }

    public FileTable files() {
        return files;
    }

    /** Replaces the rows with this program's. After an error none of them can be trusted. */
    public void run(LineRows rows) throws FormatException {
        rows.clear();
        reader.seek(firstOpcode);
        resetRegisters();
        // Dividing a byte by multiplying, which C1 would leave to the slow instruction.
        int reciprocal = (1 << 16) / lineRange + 1;
        while (reader.remaining() > 0) {
            int opcode = reader.u8();
            // In the order of how common they are.
            if (opcode >= opcodeBase) {
                int special = opcode - opcodeBase;
                int operations = (special * reciprocal) >>> 16;
                advance(operations);
                line += lineBase + special - operations * lineRange;
                addRow(rows);
            } else if (opcode == SET_COLUMN) {
                column = (int) reader.uleb();
            } else if (opcode == COPY) {
                addRow(rows);
            } else if (opcode == ADVANCE_LINE) {
                line += (int) reader.sleb();
            } else if (opcode == NEGATE_STMT) {
                isStatement = !isStatement;
            } else {
                stepRare(opcode, rows);
            }
        }
    }

    private void stepRare(int opcode, LineRows rows) throws FormatException {
        switch (opcode) {
            case EXTENDED -> stepExtended(rows);
            case SET_FILE -> file = (int) reader.uleb();
            case ADVANCE_PC -> advance(reader.uleb());
            case CONST_ADD_PC -> advance((255 - opcodeBase) / lineRange);
            case FIXED_ADVANCE_PC -> moveTo(address + reader.u16());
            default -> skipOperands(opcode);
        }
    }

    private void stepExtended(LineRows rows) throws FormatException {
        long length = reader.uleb();
        int start = reader.position();
        reader.skip(length);
        if (length == 0) {
            return;
        }
        reader.seek(start);
        switch (reader.u8()) {
            case END_SEQUENCE -> {
                rows.endSequence(address);
                resetRegisters();
            }
            case SET_ADDRESS -> moveTo(reader.unsigned((int) Math.min(length - 1, Long.BYTES)));
            case DEFINE_FILE -> files.readListedFile();
            case SET_DISCRIMINATOR -> discriminator = (int) reader.uleb();
            default -> {}
        }
        reader.seek(start + length);
    }

    private void skipOperands(int opcode) throws FormatException {
        for (int left = reader.peek(operandCounts + opcode - 1L); left > 0; left--) {
            reader.uleb();
        }
    }

    private void advance(long operations) {
        if (operationsPerInstruction == 1) {
            address += operations * instructionSize;
        } else {
            advanceInBundles(operations);
        }
    }

    /** A very long instruction holds several operations. */
    private void advanceInBundles(long operations) {
        address += (operation + operations) / operationsPerInstruction * instructionSize;
        operation = (operation + operations) % operationsPerInstruction;
    }

    private void moveTo(long newAddress) {
        address = newAddress;
        operation = 0;
    }

    private void addRow(LineRows rows) {
        rows.add(address, file, line, column, discriminator, isStatement);
        discriminator = 0;
    }

    private void resetRegisters() {
        moveTo(0);
        isStatement = startsAsStatement;
        file = 1;
        line = 1;
        column = 0;
        discriminator = 0;
    }
}
