package org.dwarfline.internal.index;

import java.util.ArrayList;
import java.util.List;
import org.dwarfline.internal.index.BlockEncoder.Encoded;
import org.dwarfline.internal.resolve.ChangeWalker;
import org.dwarfline.internal.resolve.DwarfResolver;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;

/** Cuts the answers for a run of addresses into blocks. */
final class ShareEncoder implements ChangeWalker.Listener {
    private final List<Encoded> blocks = new ArrayList<>();
    private BlockEncoder block;

    private ShareEncoder(long start) {
        block = new BlockEncoder(start);
    }

    static List<Encoded> encode(DwarfResolver resolver, long start, long end) {
        ShareEncoder share = new ShareEncoder(start);
        resolver.changes().forEachChange(start, end, share);
        share.blocks.add(share.block.finish());
        return share.blocks;
    }

    /** The handle is the block's number, from 1, and the scope's number in that block. */
    @Override
    public long answer(long address, Resolution answer, boolean isLineRow) {
        if (block.isFull()) {
            blocks.add(block.finish());
            block = new BlockEncoder(address);
        }
        int scope = block.add(address, answer, isLineRow);
        return (blocks.size() + 1L) << Integer.SIZE | Integer.toUnsignedLong(scope);
    }

    @Override
    public boolean moved(long address, long frames, SourceLocation location) {
        if (block.isFull() || frames >>> Integer.SIZE != blocks.size() + 1) {
            return false;
        }
        block.move(address, (int) frames, location);
        return true;
    }
}
