package org.dwarfline.profile;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.object.PltStubs;
import org.dwarfline.internal.unwind.CallFrames;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.Text;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.NativeModule;

/** Names the locations that are in a PLT as perf does, such as "memcmp@plt". Many samples of a short call land there. */
final class StubNames {
    private static final Miss NO_LINES = new Miss(Miss.Reason.NO_DEBUG_INFO, "the linker's stubs have no lines");

    private StubNames() {}

    static void addTo(Locations locations, Modules modules) {
        Map<NativeModule, List<Location>> unnamed = new HashMap<>();
        for (int i = 0; i < locations.size(); i++) {
            Location location = locations.get(i);
            if (location.mapping != null
                    && location.linkAddress != null
                    && location.frames().isEmpty()
                    && location.address.kind() == AddressKind.EXACT
                    && location.mapping.module().name().startsWith("/")) {
                unnamed.computeIfAbsent(location.mapping.module(), _ -> new ArrayList<>())
                        .add(location);
            }
        }
        unnamed.forEach((module, inModule) -> {
            try (CallFrames code = modules.callFrames(module, false)) {
                ModuleImage image = code.image();
                if (image != null) {
                    name(inModule, new PltStubs(image), modules);
                }
            } catch (IOException _) {
                // They keep the miss that they have.
            }
        });
    }

    private static void name(List<Location> locations, PltStubs stubs, Modules modules) throws IOException {
        for (Location location : locations) {
            String target =
                    stubs.targetAt(Objects.requireNonNull(location.linkAddress).value());
            if (target != null) {
                Frame frame = Location.frameNamed(modules.demangling(Text.of(target)));
                Text name = Text.name(Text.of(target + "@plt").toBytes(), _ -> Text.of(frame.shortName() + "@plt"));
                location.resolution = new Resolution(List.of(Location.frameNamed(name)), NO_LINES);
            }
        }
    }
}
