package org.dwarfline.internal.unwind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.shim.Shim;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallFramesTest {
    /** An address, its CFA, and where its return address is. */
    private static final Pattern ROW = Pattern.compile("(\\p{XDigit}{16}) (rsp|sp|rbp|x29)\\+(\\d+) c(-\\d+)");

    private static final long STACK = 0x7000_0000;
    private static final long FRAME = STACK + 0x100000;

    /** Each word holds its own address, so a restored register tells where it was read from. */
    private static final StackMemory MIRROR = new StackMemory() {
        @Override
        public boolean holds(long address) {
            return true;
        }

        @Override
        public long word(long address) {
            return address;
        }
    };

    @BeforeAll
    static void load() {
        assertThat(Shim.problem()).isNull();
    }

    private static Path libc(String prefix) {
        return Path.of(Tools.run(prefix + "gcc -print-file-name=libc.so.6").strip());
    }

    private static Registers registers(Machine machine) {
        Registers registers = new Registers(machine);
        for (int number = 0; number < machine.registerCount(); number++) {
            registers.set(number, number);
        }
        registers.set(machine.stackPointer, STACK);
        registers.set(machine.framePointer, FRAME);
        return registers;
    }

    @ParameterizedTest
    @CsvSource({"X86_64, ''", "AARCH64, aarch64-linux-gnu-"})
    void rulesAreThoseThatReadelfShowsForTheCLibrary(Machine machine, String prefix) throws IOException {
        Path libc = libc(prefix);
        List<String> columns = List.of();
        int compared = 0;
        try (CallFrames frames = CallFrames.of(ModuleImage.open(libc, null))) {
            for (String line : Tools.run("readelf --debug-dump=frames-interp,no-follow-links", libc)
                    .lines()
                    .toList()) {
                // A register that holds another's value is followed by its name, in brackets.
                List<String> row =
                        List.of(line.replaceAll(" \\(\\w+\\)", "").strip().split(" +"));
                columns = row.getFirst().equals("LOC") ? row : columns;
                Matcher rule = ROW.matcher(
                        row.size() == columns.size() && columns.contains("ra")
                                ? row.get(0) + " " + row.get(1) + " " + row.get(columns.indexOf("ra"))
                                : "");
                if (rule.matches() && Long.parseLong(rule.group(1), 16) != 0) {
                    Registers caller = new Registers(machine);
                    frames.rulesAt(Long.parseLong(rule.group(1), 16), machine)
                            .apply(registers(machine), MIRROR, caller);
                    long frame = (rule.group(2).endsWith("sp") ? STACK : FRAME) + Long.parseLong(rule.group(3));
                    assertThat(List.of(caller.stackPointer(), caller.programCounter()))
                            .as(line)
                            .containsExactly(frame, frame + Long.parseLong(rule.group(4)));
                    compared++;
                }
            }
        }
        assertThat(compared).isGreaterThan(5000);
    }

    @ParameterizedTest
    @CsvSource({"X86_64, '', call", "AARCH64, aarch64-linux-gnu-, blr?"})
    void everyCallInTheCLibraryIsRecognised(Machine machine, String prefix, String call) throws IOException {
        Path libc = libc(prefix);
        Matcher instruction = Pattern.compile("(?m)^ +(\\p{XDigit}+):\t(?:addr32 |data16 |rex.W )*(\\S+)")
                .matcher(Tools.run(prefix + "objdump -d --no-show-raw-insn --stop-address=0x60000", libc));
        int calls = 0;
        int others = 0;
        int mistaken = 0;
        try (ModuleImage image = ModuleImage.open(libc, null)) {
            for (boolean isAfterCall = false;
                    instruction.find();
                    isAfterCall = instruction.group(2).matches(call)) {
                boolean passes = CallSites.followsCall(machine, image, Long.parseLong(instruction.group(1), 16));
                assertThat(passes || !isAfterCall).as(instruction.group()).isTrue();
                calls += isAfterCall ? 1 : 0;
                others += isAfterCall ? 0 : 1;
                mistaken += passes && !isAfterCall ? 1 : 0;
            }
        }
        assertThat(calls).isGreaterThan(1000);
        assertThat(mistaken).isLessThan(others / 50);
    }

    /** An x86-64 function whose CIE says that the CFA is rsp+8, with the return address below it. */
    private static Registers callerBy(String instructions, StackMemory memory) throws IOException {
        var cie =
                new FrameSection.Cie(1, -8, 16, 0, false, false, HexFormat.of().parseHex("0c07089001"));
        byte[] program = HexFormat.of().parseHex(instructions.replace(" ", ""));
        Registers caller = new Registers(Machine.X86_64);
        new FrameProgram(Machine.X86_64, cie, 0x1000, 1, program)
                .rulesAt(0x1000)
                .apply(registers(Machine.X86_64), memory, caller);
        return caller;
    }

    /** The values follow from section 2.5.1 of DWARF 5. */
    @ParameterizedTest
    @CsvSource({
        "35 33 1c, 2", // 5 3 minus
        "35 33 16 1c, -2", // swap
        "31 32 33 17 1c 1e, -3", // rot leaves 3 1 2
        "09f9 32 1b 19, 3", // abs(-7 / 2)
        "37 34 1d 33 24, 24", // 7 mod 4 << 3
        "31 32 1501 22 14 22, 4", // pick, over
        "35 31 280100 36, 5", // a branch that is taken, to the end
        "35 30 280100 36, 6",
        "33 32 2a 20 1f, 2", // -~(3 >= 2)
        "7305 12 1e, 64", // (rbx + 5) squared
        "0a3412 9401, 52" // one byte of the word at 0x1234
    })
    void evaluatesExpressions(String expression, long value) throws IOException {
        int size = expression.replace(" ", "").length() / 2;
        // DW_CFA_def_cfa_expression
        assertThat(callerBy("0f%02x%s".formatted(size, expression), MIRROR).stackPointer())
                .isEqualTo(value);
    }

    @Test
    void refusesInstructionsThatWouldTakeAllMemoryOrNeverEnd() {
        assertThatThrownBy(() -> callerBy("07 ffffff3f", MIRROR)).hasMessageContaining("unknown register");
        assertThatThrownBy(() -> callerBy("0a".repeat(100), MIRROR)).hasMessageContaining("too many states");
        assertThatThrownBy(() -> callerBy("0f03 2ffdff", MIRROR)).hasMessageContaining("does not end");
    }

    @Test
    void keepsRegistersThatAreUnmentionedOrAlreadyPopped() throws IOException {
        byte[] copy = ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(0x4321)
                .array();
        // rbp is at CFA-16, which is below the stack pointer.
        Registers caller = callerBy("8602", StackMemory.ofCopy(STACK, copy, 0, copy.length));
        assertThat(List.of(DeadEnd.read(caller, 3), DeadEnd.read(caller, 6), caller.programCounter()))
                .containsExactly(3L, FRAME, 0x4321L);
    }

    /** The bits are those of asm/perf_regs.h: 1 is rbx, 7 rsp, 8 rip, 9 the flags and 23 r15. */
    @Test
    void readsPerfsRegisters() throws IOException {
        Registers registers = Registers.ofPerf(Machine.X86_64, 0x800382, new long[] {10, 20, 30, 40, 50});
        assertThat(List.of(registers.get(3), registers.stackPointer(), registers.programCounter(), registers.get(15)))
                .containsExactly(10L, 20L, 30L, 50L);
        assertThat(registers.has(0)).isFalse();
    }
}
