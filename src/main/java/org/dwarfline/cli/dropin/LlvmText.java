package org.dwarfline.cli.dropin;

import java.util.List;
import org.dwarfline.internal.io.Output;
import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/** llvm-symbolizer's LLVM and GNU output styles. */
final class LlvmText {
    private static final Text UNKNOWN = Text.of("??");
    private static final SourceLocation NOWHERE = new SourceLocation(UNKNOWN, 0, 0, 0);

    private LlvmText() {}

    static void write(LlvmOptions options, LlvmRequest request, List<Frame> frames, Output out) {
        if (options.showsAddresses && request.hasAddress()) {
            out.hex(request.address() + options.adjustment, 1);
            out.ascii(options.pretty ? ": " : "\n");
        }
        switch (request.kind()) {
            case DATA -> writeVariable(options, request.variable(), out);
            case FRAME -> out.ascii("??\n");
            case CODE -> {
                for (int i = 0; i < frames.size(); i++) {
                    writeFrame(options, frames.get(i), i > 0, out);
                }
            }
        }
        if (options.style == LlvmOptions.Style.LLVM) {
            out.write('\n');
        }
    }

    private static void writeVariable(LlvmOptions options, @Nullable Variable variable, Output out) {
        if (variable == null) {
            out.ascii("??\n0 0\n??:?\n");
            return;
        }
        out.text(variable.linkageName().demangled(options.spelling));
        out.ascii("\n" + Long.toUnsignedString(variable.start()) + " " + Long.toUnsignedString(variable.size()) + "\n");
        SourceLocation declaration = variable.declaration();
        out.path(declaration == null ? UNKNOWN : declaration.path(), options.baseNames);
        out.ascii(declaration == null ? ":?\n" : ":" + declaration.line() + "\n");
    }

    private static void writeFrame(LlvmOptions options, Frame frame, boolean isCaller, Output out) {
        if (options.names != LlvmOptions.Names.NONE) {
            Text name = options.nameOf(frame);
            out.ascii(options.pretty && isCaller ? " (inlined by) " : "");
            out.text(name == null ? UNKNOWN : name);
            out.ascii(options.pretty ? " at " : "\n");
        }
        SourceLocation known = frame.location();
        SourceLocation location = known == null ? NOWHERE : known;
        if (options.verbose) {
            writeFields(options, frame, location, out);
            return;
        }
        out.path(location.path(), options.baseNames);
        out.write(':');
        out.decimal(location.line());
        if (options.style == LlvmOptions.Style.LLVM) {
            out.write(':');
            out.decimal(location.column());
        } else {
            Addr2lineProtocol.writeDiscriminator(location.discriminator(), out);
        }
        out.write('\n');
        if (options.context != null && known != null) {
            options.context.write(known, out);
        }
    }

    private static void writeFields(LlvmOptions options, Frame frame, SourceLocation location, Output out) {
        out.ascii("  Filename: ");
        out.path(location.path(), options.baseNames);
        if (frame.declarationLine() != 0) {
            Text declarationFile = frame.subprogram().declarationFile();
            out.ascii("\n  Function start filename: ");
            out.path(declarationFile == null ? UNKNOWN : declarationFile, options.baseNames);
            out.ascii("\n  Function start line: ");
            out.decimal(frame.declarationLine());
        }
        if (options.style == LlvmOptions.Style.LLVM && frame.startAddress() != Frame.NO_ADDRESS) {
            out.ascii("\n  Function start address: ");
            out.hex(frame.startAddress(), 1);
        }
        out.ascii("\n  Line: ");
        out.decimal(location.line());
        out.ascii("\n  Column: ");
        out.decimal(location.column());
        if (location.discriminator() != 0) {
            out.ascii("\n  Discriminator: ");
            out.decimal(location.discriminator());
        }
        out.write('\n');
    }
}
