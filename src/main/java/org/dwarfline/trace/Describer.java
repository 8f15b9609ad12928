package org.dwarfline.trace;

import java.util.List;
import org.apache.commons.lang3.ObjectUtils;
import org.dwarfline.Binary;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.model.Address;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeResolution;

/** Puts an answer into babeltrace's words. */
final class Describer {
    private static final Miss UNANNOUNCED = new Miss(
            Miss.Reason.NOT_MAPPED,
            "no module was announced there; is the state dump first, and liblttng-ust-dl.so preloaded for plugins?");
    static final DebugInfo NOT_MAPPED = new DebugInfo("", "", "", List.of(), UNANNOUNCED, null);

    static final DebugInfo NO_ADDRESS = new DebugInfo(
            "", "", "", List.of(), new Miss(Miss.Reason.NOT_MAPPED, "the event has no ip or no vpid"), null);
    static final Miss MAYBE_REPLACED = new Miss(
            Miss.Reason.MAYBE_REPLACED,
            "events were lost after it was loaded, so another library may have taken its place");

    private static final Miss UNCHECKED = new Miss(
            Miss.Reason.NO_BINARY, "the trace has not given the module's build id, so its file cannot be checked");
    private static final Miss NO_NAME =
            new Miss(Miss.Reason.NO_DEBUG_INFO, "the debug information has no name or line for this address");

    private static final int MAX_PART_SIZE = 1 << 20;

    private final boolean fullPaths;

    Describer(boolean fullPaths) {
        this.fullPaths = fullPaths;
    }

    DebugInfo describe(TracedModule module, Place place) {
        ModuleFacts facts = module.facts;
        String bin = bin(facts, place.offset);
        if (place.trust == Place.Trust.UNCHECKED) {
            return new DebugInfo(bin, "", "", List.of(), UNCHECKED, facts.path());
        }
        RuntimeResolution answer = module.mapping.resolve(place.use.at(facts.anchor() + place.offset));
        List<Frame> frames = place.use == Place.Use.TRACEPOINT ? withoutWrapper(answer) : answer.frames();
        SourceLocation location = frames.isEmpty() ? null : frames.getFirst().location();
        String src = location == null || location.line() == 0
                ? ""
                : shown(location.file()) + ":" + Integer.toUnsignedString(location.line());
        String func = func(answer);
        Miss miss = answer.miss() == null && (src.isEmpty() || func.isEmpty()) ? NO_NAME : answer.miss();
        return new DebugInfo(
                bin, func, src, frames, place.trust == Place.Trust.SURE ? miss : MAYBE_REPLACED, facts.path());
    }

    /** Every tracepoint is a function of LTTng's, inlined where it was written. */
    private static List<Frame> withoutWrapper(RuntimeResolution answer) {
        List<Frame> frames = answer.frames();
        for (int i = frames.size() - 2; i >= 0; i--) {
            Subprogram function = frames.get(i).subprogram();
            String name = String.valueOf(ObjectUtils.getIfNull(function.plainName(), function.linkageName()));
            if (name.startsWith("lttng_ust_tracepoint_cb_") || name.startsWith("__tracepoint_cb_")) {
                return frames.subList(i + 1, frames.size());
            }
        }
        // Where inlined calls are not known, the address's line is the wrapper's and not the tracepoint's.
        return answer.miss() == null
                ? frames
                : frames.stream()
                        .map(frame -> new Frame(frame.subprogram(), null, frame.inlined(), frame.startAddress()))
                        .toList();
    }

    private String bin(ModuleFacts module, long offset) {
        String name = Text.of(shown(module.path())).toString();
        return module.isPositionIndependent()
                ? name + offset(offset)
                : name + "@" + Unsigned.hex(module.anchor() + offset);
    }

    private static String func(RuntimeResolution answer) {
        Frame physical = answer.frames().isEmpty() ? null : answer.frames().getLast();
        String name = physical == null ? null : physical.function();
        Address address = answer.address();
        NativeModule module = answer.module();
        if (physical == null || name == null || address == null || module == null) {
            return "";
        }
        long start = physical.startAddress();
        if (start != Frame.NO_ADDRESS && Unsigned.less(address.value(), start)) {
            start = startOfPart(module.binary().orElseThrow(), address.value(), start);
        }
        return start == Frame.NO_ADDRESS ? name : name + offset(address.value() - start);
    }

    /** Where the cold part starts that the compiler has put before its function, and that an address is in or ends. */
    private static long startOfPart(Binary binary, long address, long functionStart) {
        long start = address;
        while (address - start < MAX_PART_SIZE) {
            List<Frame> before = binary.resolve(start - 1).frames();
            if (before.isEmpty() || before.getLast().startAddress() != functionStart) {
                return start;
            }
            start--;
        }
        return functionStart;
    }

    private static String offset(long distance) {
        return distance == 0 ? "+0" : distance < 0 ? "-" + Unsigned.hex(-distance) : "+" + Unsigned.hex(distance);
    }

    private String shown(String path) {
        return fullPaths ? path : FileNames.baseName(path);
    }
}
