package org.dwarfline.coredump;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.unwind.Backtrace;
import org.dwarfline.internal.unwind.CallSites;
import org.dwarfline.internal.unwind.Machine;
import org.dwarfline.model.Miss;

/** Tests the files that no build id vouches for: another build seldom has a call before each return address. */
final class ReturnCheck {
    private ReturnCheck() {}

    /** The modules, less the files that the stacks disprove. {@code code} is of the same modules. */
    static List<LoadedModule> run(Machine machine, List<LoadedModule> modules, ProcessCode code, List<Backtrace> stacks)
            throws IOException {
        List<LoadedModule> checked = new ArrayList<>(modules);
        for (Backtrace stack : stacks) {
            for (int i = 0; i < stack.size(); i++) {
                LoadedModule module = stack.isExact(i) ? null : code.moduleAt(stack.address(i));
                if (module == null
                        || !module.isUnverified()
                        || !(module.frames().image() instanceof ModuleImage image)) {
                    continue;
                }
                int index = checked.indexOf(module);
                long address = stack.value(i) - module.bias();
                if (index >= 0 && (CallSites.followsCall(machine, image, address) || isGo(image))) {
                    continue;
                }
                if (index >= 0) {
                    checked.set(index, refused(module, image, address));
                }
                // The rest of the stack was found by that file's rules.
                break;
            }
        }
        return checked;
    }

    /** Its runtime fakes calls from anywhere, to panic or to preempt. */
    private static boolean isGo(ModuleImage image) {
        return image.section(".note.go.buildid") != null;
    }

    private static LoadedModule refused(LoadedModule module, ModuleImage image, long address) throws IOException {
        Miss miss = LayoutCheck.anotherBuild(image, "it has no call before the return address " + Unsigned.hex(address))
                .miss();
        module.frames().close();
        return LoadedModule.missing(module.path(), module.range(), module.code(), module.bias(), miss);
    }
}
