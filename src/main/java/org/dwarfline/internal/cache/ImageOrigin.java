package org.dwarfline.internal.cache;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.dwarfline.internal.resolve.Resolver;

/** An image in memory. It is never evicted, and is kept only while its debug information is still being looked for. */
record ImageOrigin(Opener opener, String name, ByteBuffer image) implements Origin {
    /** The caller may reuse its buffer. */
    static ImageOrigin of(Opener opener, String name, ByteBuffer lent, Resolver opened) {
        boolean isSought = opened.isLacking() && opened.outline().buildId() != null;
        return new ImageOrigin(opener, name, isSought ? Opener.copyOf(lent) : ByteBuffer.allocate(0));
    }

    @Override
    public Resolver read(Reservation room) throws IOException {
        return opener.open(name, image, room);
    }

    @Override
    public boolean isIntact() {
        return false;
    }

    @Override
    public boolean hasChanged() {
        return false;
    }

    @Override
    public long footprint() {
        return image.capacity();
    }
}
