package org.dwarfline.internal.object;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.CompressedFiles;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.NotABinaryException;
import org.jspecify.annotations.Nullable;

/** Tells a file's format from its first bytes. */
public final class Formats {
    private Formats() {}

    /**
     * A file that is compressed whole is unpacked first. {@code architecture} picks from a universal Mach-O file, and is
     * ignored by any other.
     */
    public static ObjectFile open(ByteSource source, @Nullable String architecture) throws IOException {
        if (source.size() == 0) {
            throw new NotABinaryException("the file is empty");
        }
        byte[] start = ObjectFile.readBytes(source, "the first bytes", 0, Math.min(Integer.BYTES, source.size()));
        int magic = ByteBuffer.wrap(Arrays.copyOf(start, Integer.BYTES)).getInt();
        if (CompressedFiles.isCompressed(magic)) {
            return open(CompressedFiles.unpack(source, magic, Formats::kindOf), architecture);
        }
        return switch (kindOf(magic)) {
            case ELF -> ElfFile.open(source);
            case MACH_O -> MachOFile.open(source);
            case UNIVERSAL -> UniversalFile.open(source, architecture);
            case PE -> PeFile.open(source);
        };
    }

    private enum Kind {
        ELF,
        MACH_O,
        UNIVERSAL,
        PE
    }

    private static Kind kindOf(int magic) throws FormatException {
        return switch (magic) {
            case 0x7f454c46 -> Kind.ELF;
            case 0xfeedface, 0xfeedfacf, 0xcefaedfe, 0xcffaedfe -> Kind.MACH_O;
            case 0xcafebabe, 0xcafebabf -> Kind.UNIVERSAL;
            default -> {
                if (magic >>> 16 != 0x4d5a) {
                    throw new NotABinaryException(
                            CompressedFiles.isCompressed(magic) ? "it is compressed twice" : refusal(magic));
                }
                yield Kind.PE;
            }
        };
    }

    private static String refusal(int magic) {
        return switch (magic) {
            case 0x03022307, 0x07230203 -> "SPIR-V is not supported; give the code that it was compiled to";
            case 0x0061736d -> "WebAssembly is not supported";
            case 0x4d696372, 0x42534a42 -> "PDB files are not supported; build with DWARF";
            case 0x425a6839, 0x04224d18 -> "bzip2 and lz4 are not supported; unpack it first";
            case 0x504b0304 -> "this is a zip file; name a library in it as ARCHIVE!MEMBER";
            case 0x213c6172 -> "this is an archive; give one of its members";
            case 0x50ed55ba -> "this is a CUDA fat binary; give one of its cubins";
            case 0x5f5f434c -> "this is a clang offload bundle; give one of its code objects";
            default -> "file format not recognized: not an ELF, Mach-O or PE file";
        };
    }
}
