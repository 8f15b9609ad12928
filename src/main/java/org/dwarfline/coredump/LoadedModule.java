package org.dwarfline.coredump;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.function.FailableSupplier;
import org.dwarfline.Binary;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.unwind.CallFrames;
import org.dwarfline.model.Account;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/**
 * A module of a core, with what unwinds it and what resolves it. Both open their files on first use.
 *
 * @param code its executable memory
 * @param isUnverified whether a file stands for it that no build id vouches for
 */
record LoadedModule(
        AddressRange range,
        List<AddressRange> code,
        long bias,
        @Nullable String buildId,
        boolean isUnverified,
        NativeModule symbols,
        CallFrames frames) {
    static final String VDSO = "[vdso]";

    static LoadedModule of(
            Placement placement,
            @Nullable String buildId,
            boolean isUnverified,
            NativeModule symbols,
            FailableSupplier<ModuleImage, IOException> executable) {
        CallFrames frames = new CallFrames(
                symbols.name(), executable, () -> symbols.binary().orElse(null));
        return new LoadedModule(
                placement.range(), placement.code(), placement.bias(), buildId, isUnverified, symbols, frames);
    }

    /** One that no file stands for. */
    static LoadedModule missing(String path, AddressRange range, List<AddressRange> code, long bias, Miss miss) {
        CallFrames none = new CallFrames(
                path,
                () -> {
                    throw new MissException(miss);
                },
                () -> null);
        return new LoadedModule(range, code, bias, null, false, NativeModule.missing(path, miss), none);
    }

    String path() {
        return symbols.name();
    }

    /** It opens all of the module's files. */
    CoreModule describe() {
        List<String> lacks = new ArrayList<>();
        ModuleImage image = frames.image();
        if (image == null) {
            lacks.add("call-frame information: " + frames.imageProblem());
        }
        Binary binary = symbols.binary().orElse(null);
        List<String> sources = new ArrayList<>();
        if (binary == null) {
            lacks.add("symbols and lines: " + symbols.miss().orElseThrow());
        } else {
            Account account = binary.account();
            sources.addAll(account.sourcesOf(Account.Part.DWARF));
            sources.addAll(account.sourcesOf(Account.Part.INDEX));
            if (path().equals(VDSO) && sources.isEmpty()) {
                lacks.add("lines: they are in the kernel's debug package");
            } else {
                account.advice().forEach(advice -> lacks.add("debug information: " + advice));
            }
        }
        if (isUnverified) {
            lacks.add("a build id in the core: its file was checked only by its layout");
        }
        return new CoreModule(
                path(),
                range,
                buildId,
                image == null ? null : image.toString(),
                sources.isEmpty() ? null : sources.getLast(),
                List.copyOf(lacks));
    }
}
