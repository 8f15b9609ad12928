package org.dwarfline;

import java.io.IOException;
import java.nio.file.Path;
import org.dwarfline.bytes.FileIdentity;
import org.dwarfline.object.Outline;
import org.dwarfline.table.Answers;

/** The version of a file that a binary was opened from. */
record FileOrigin(Opener opener, Path path, FileIdentity identity, Outline outline) implements Residence.Origin {
    @Override
    public boolean isIntact() {
        try {
            return identity.equals(FileIdentity.of(path));
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public Answers read() throws IOException {
        String id = outline.buildId();
        Answers fresh = opener.open(path, outline.architecture());
        if (id != null ? id.equals(fresh.outline().buildId()) : isIntact()) {
            return fresh;
        }
        fresh.close();
        throw new IOException("it is another build now");
    }
}
