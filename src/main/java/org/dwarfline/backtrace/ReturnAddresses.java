package org.dwarfline.backtrace;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.apache.commons.lang3.Strings;
import org.dwarfline.Binary;
import org.dwarfline.backtrace.ModuleCode.Site;
import org.dwarfline.backtrace.PendingFrame.Rule;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.model.Address;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.ModuleAddress;
import org.jspecify.annotations.Nullable;

/**
 * Checks that the return addresses of stacks follow calls, which exposes a file of another build where there is neither
 * a build id nor a symbol. A signal breaks the rule twice: the handler returns to the start of a trampoline that called
 * nothing, and the frame after that one is the interrupted instruction itself.
 */
final class ReturnAddresses {
    /** A frame's address as the stack held it, and what the file has there. */
    private record Link(@Nullable Binary binary, long address, Site site, boolean isTrampoline) {
        /** Whether a signal's handler may have returned here, for all that its file shows. */
        boolean mayBeTrampolineFor(Link caller) {
            return isTrampoline || site == Site.UNKNOWN || (site == Site.NO_CALL && !caller.isIn(binary));
        }

        boolean isIn(@Nullable Binary other) {
            return binary != null && binary.equals(other);
        }
    }

    private final List<PendingFrame> frames;
    private final ModuleAddress[] addresses;
    private final ModuleCode code;
    private final Link[] links;

    private ReturnAddresses(List<PendingFrame> frames, ModuleAddress[] addresses, ModuleCode code) {
        this.frames = frames;
        this.addresses = addresses;
        this.code = code;
        links = new Link[addresses.length];
    }

    /** Makes exact the addresses that a signal left, and gives the index of each frame that refutes its file. */
    static void check(
            List<PendingFrame> frames, ModuleAddress[] addresses, ModuleCode code, ObjIntConsumer<Miss> refusals) {
        ReturnAddresses checks = new ReturnAddresses(frames, addresses, code);
        List<List<Integer>> stacks = new ArrayList<>();
        for (int i = 0; i < addresses.length; i++) {
            if (frames.get(i).rule != Rule.ALONE) {
                if (stacks.isEmpty()
                        || !frames.get(i).continues(frames.get(stacks.getLast().getLast()))) {
                    stacks.add(new ArrayList<>());
                }
                stacks.getLast().add(i);
            }
        }
        List<Integer> all = stacks.stream().flatMap(List::stream).toList();
        Parallel.forEachIfWorthwhile(all.size(), i -> checks.links[all.get(i)] = checks.link(all.get(i)));
        stacks.forEach(stack -> checks.check(stack, refusals));
    }

    private Link link(int index) {
        PendingFrame frame = frames.get(index);
        ModuleAddress located = addresses[index];
        Binary binary = located.module().binary().orElse(null);
        try {
            if (binary != null) {
                Address found = located.locator().in(binary);
                addresses[index] = ModuleAddress.of(located.module(), found, located.kind());
                Address raw = found.plus(frame.rule == Rule.MOVED_BACK ? 1 : 0);
                boolean isTop = frame.rule == Rule.RAW && located.kind() == AddressKind.EXACT;
                Site site = isTop ? Site.AFTER_CALL : code.siteAt(located.module(), raw.value());
                boolean isTrampoline = frame.isTrampoline
                        || (site != Site.AFTER_CALL && SignalTrampolines.isAt(located.module(), raw, code));
                return new Link(binary, raw.value(), site, isTrampoline);
            }
        } catch (MissException _) {
            // The frame gets this miss when it is resolved.
        }
        return new Link(null, 0, Site.UNKNOWN, frame.isTrampoline);
    }

    private void check(List<Integer> stack, ObjIntConsumer<Miss> refusals) {
        // A stack with no frame of the C library may have been filtered, and have lost its trampoline.
        boolean isWhole =
                stack.stream().map(i -> frames.get(i).module).distinct().count() > 1;
        Map<Binary, Integer> misfits = new HashMap<>();
        for (int at = 0; at < stack.size(); at++) {
            int index = stack.get(at);
            Link link = links[index];
            Link callee = at > 0 ? links[stack.get(at - 1)] : null;
            boolean isInterrupted = callee != null && callee.isTrampoline;
            boolean isMisfit = link.site == Site.NO_CALL;
            if (frames.get(index).rule == Rule.RAW && (link.isTrampoline || isInterrupted || isMisfit)) {
                addresses[index] =
                        new ModuleAddress(addresses[index].module(), addresses[index].locator(), AddressKind.EXACT);
            }
            if (!isMisfit || link.isTrampoline || isInterrupted || link.binary == null || isExcused(stack, at)) {
                continue;
            }
            // Many handlers leave out the frames above the fault.
            boolean mayBeFault = callee == null
                    || !frames.get(index).isCallerOf(frames.get(stack.get(at - 1)))
                    || callee.mayBeTrampolineFor(link);
            boolean counts = !mayBeFault || callee == null;
            if (counts && (misfits.merge(link.binary, 1, Integer::sum) > 1 || (isWhole && !mayBeFault))) {
                refusals.accept(
                        SymbolChecks.otherBuild(
                                        link.binary, "it has no call that returns to " + Unsigned.hex(link.address))
                                .miss(),
                        index);
            }
        }
    }

    private boolean isExcused(List<Integer> stack, int at) {
        Link link = links[stack.get(at)];
        boolean isLast = at + 1 == stack.size();
        // Some handlers write the faulting address over the trampoline's, so that it comes twice.
        boolean isRepeated =
                (at > 0 && link.equals(links[stack.get(at - 1)])) || (!isLast && link.equals(links[stack.get(at + 1)]));
        if (isRepeated || link.binary == null || frames.get(stack.get(at)).isGuess) {
            return true;
        }
        // The stacks of coroutines and fibres end in an address that was put there by hand.
        Resolution there = link.binary.resolve(link.address);
        return (isLast || !frames.get(stack.get(at + 1)).isCallerOf(frames.get(stack.get(at))))
                && ((there.outermost() instanceof Frame function
                                && Unsigned.less(link.address - function.startAddress(), 2))
                        || !(there.location() instanceof SourceLocation location)
                        || Strings.CI.endsWith(location.file(), ".s"));
    }
}
