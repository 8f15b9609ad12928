package org.dwarfline.internal.symbol;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Text;

/** Finds symbols by the names that backtraces have for them: demangled, or without the suffix that ThinLTO adds. */
final class OtherSpellings {
    private static final String LTO_SUFFIX = ".llvm.";

    private final Map<String, List<AddressRange>> byStem = new HashMap<>();
    private final Lazy<Map<String, List<AddressRange>>> byDemangledName;

    /** {@code onDemangling} is told when all names have been demangled, which takes memory. */
    OtherSpellings(Map<String, List<AddressRange>> byName, Demangling demangling, Runnable onDemangling) {
        byName.forEach((name, extents) -> {
            if (name.contains(LTO_SUFFIX)) {
                add(byStem, StringUtils.substringBefore(name, LTO_SUFFIX), extents);
            }
        });
        byDemangledName = new Lazy<>(() -> {
            Map<String, List<AddressRange>> demangled = new HashMap<>();
            byName.forEach((name, extents) -> {
                if (name.startsWith("_Z") || name.startsWith("_R")) {
                    add(demangled, key(demangling.apply(Text.of(name)).toString()), extents);
                }
            });
            onDemangling.run();
            return demangled;
        });
    }

    List<AddressRange> find(String name) {
        return name.contains("(") || name.contains("::")
                ? byDemangledName.get().getOrDefault(key(name), List.of())
                : byStem.getOrDefault(name, List.of());
    }

    /** Demanglers differ in their spaces. */
    private static String key(String demangled) {
        return StringUtils.deleteWhitespace(demangled);
    }

    /** A constructor has two symbols of one name, often at one address. */
    private static void add(Map<String, List<AddressRange>> map, String name, List<AddressRange> extents) {
        List<AddressRange> known = map.computeIfAbsent(name, _ -> new ArrayList<>(1));
        extents.stream().filter(extent -> !known.contains(extent)).forEach(known::add);
    }
}
