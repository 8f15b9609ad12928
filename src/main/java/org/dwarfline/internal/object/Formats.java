package org.dwarfline.internal.object;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** Tells a file's format from its first bytes. */
public final class Formats {
    private Formats() {}

    /** {@code architecture} picks from a universal Mach-O file, and is ignored by any other. */
    public static ObjectFile open(ByteSource source, @Nullable String architecture) throws IOException {
        if (source.size() == 0) {
            throw new FormatException("the file is empty");
        }
        byte[] start = ObjectFile.readBytes(source, "the first bytes", 0, Math.min(Integer.BYTES, source.size()));
        int magic = ByteBuffer.wrap(Arrays.copyOf(start, Integer.BYTES)).getInt();
        return switch (magic) {
            case 0x7f454c46 -> ElfFile.open(source);
            case 0xfeedface, 0xfeedfacf, 0xcefaedfe, 0xcffaedfe -> MachOFile.open(source);
            case 0xcafebabe, 0xcafebabf -> UniversalFile.open(source, architecture);
            default -> {
                if (magic >>> 16 != 0x4d5a) {
                    throw new FormatException(refusal(magic));
                }
                yield PeFile.open(source);
            }
        };
    }

    private static String refusal(int magic) {
        return switch (magic) {
            case 0x03022307, 0x07230203 -> "SPIR-V is not supported; give the code that it was compiled to";
            case 0x0061736d -> "WebAssembly is not supported";
            case 0x4d696372, 0x42534a42 -> "PDB files are not supported; build with DWARF";
            case 0xfd377a58, 0x28b52ffd, 0x1f8b0800, 0x1f8b0808 ->
                "this file is compressed as a whole; unpack it first";
            case 0x213c6172 -> "this is an archive; give one of its members";
            case 0x50ed55ba -> "this is a CUDA fat binary; give one of its cubins";
            case 0x5f5f434c -> "this is a clang offload bundle; give one of its code objects";
            default -> "file format not recognized: not an ELF, Mach-O or PE file";
        };
    }
}
