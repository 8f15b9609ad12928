package org.dwarfline.internal.cache;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.object.Outline;
import org.dwarfline.internal.resolve.DwarfResolver;
import org.dwarfline.internal.resolve.Resolver;
import org.dwarfline.model.Account;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/** What is left of a binary whose file went, or became another build, while it was evicted. */
record LostResolver(Outline outline, String cause) implements Resolver {
    @Override
    public Resolution resolve(long address) {
        return Resolution.missed(new Miss(Miss.Reason.NO_BINARY, cause));
    }

    @Override
    public @Nullable SourceLocation locate(long address) {
        return null;
    }

    @Override
    public @Nullable Variable variableAt(long address) {
        return null;
    }

    @Override
    public List<AddressRange> symbolsNamed(String name) {
        return List.of();
    }

    @Override
    public Account account() {
        return new Account(outline.format(), outline.architecture(), outline.buildId(), List.of(), List.of(cause));
    }

    @Override
    public DwarfResolver dwarf() throws IOException {
        throw new IOException(cause);
    }

    @Override
    public List<String> sources() {
        return List.of();
    }

    @Override
    public long footprint() {
        return cause.length();
    }

    @Override
    public void close() {}
}
