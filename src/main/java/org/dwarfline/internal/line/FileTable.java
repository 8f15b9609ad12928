package org.dwarfline.internal.line;

import java.util.Arrays;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSections;
import org.jspecify.annotations.Nullable;

/** A line program's directories and files. Most are never asked for, so a path is put together only on request. */
public final class FileTable {
    private static final int LNCT_PATH = 1;
    private static final int LNCT_DIRECTORY_INDEX = 2;
    private static final byte[] NOTHING = {};

    /** The words of an item: its name's form and value, and its directory. */
    private static final int ITEM = 3;

    private final DebugSections sections;
    private final ByteReader reader;
    private final byte[] compilationDirectory;
    private final LongList directories = new LongList();
    private final LongList files = new LongList();
    private final byte[] @Nullable [] directoryPaths;

    /** Reads the tables at the reader's position. */
    FileTable(DebugSections sections, ByteReader reader, Encoding encoding, byte @Nullable [] compilationDirectory)
            throws FormatException {
        this.sections = sections;
        this.reader = reader;
        if (encoding.version() >= 5) {
            readDescribedItems(directories, encoding);
            readDescribedItems(files, encoding);
            this.compilationDirectory = directories.size() == 0 ? NOTHING : name(directories, 0);
        } else {
            readListedItems();
            this.compilationDirectory = compilationDirectory == null ? NOTHING : compilationDirectory;
        }
        directoryPaths = new byte[directories.size() / ITEM][];
    }

    private void readDescribedItems(LongList items, Encoding encoding) throws FormatException {
        int[] contents = new int[reader.u8()];
        int[] forms = new int[contents.length];
        for (int i = 0; i < contents.length; i++) {
            contents[i] = (int) reader.uleb();
            forms[i] = (int) reader.uleb();
        }
        long count = reader.uleb();
        if (Unsigned.less(reader.remaining(), count)) {
            throw reader.error("more files than the line program has room for");
        }
        items.reserve(ITEM * (int) Math.min(count, 1 << 16));
        for (long item = 0; item < count; item++) {
            int nameForm = 0;
            long name = 0;
            long directory = 0;
            for (int i = 0; i < contents.length; i++) {
                long value = Forms.read(reader, forms[i], encoding);
                if (contents[i] == LNCT_PATH) {
                    nameForm = forms[i];
                    name = value;
                } else if (contents[i] == LNCT_DIRECTORY_INDEX) {
                    directory = value;
                }
            }
            add(items, nameForm, name, directory);
        }
    }

    /** Before version 5 both lists count from 1. */
    private void readListedItems() throws FormatException {
        add(directories, 0, 0, 0);
        add(files, 0, 0, 0);
        while (reader.peek(reader.position()) != 0) {
            add(directories, Forms.STRING, reader.position(), 0);
            reader.skipString();
        }
        reader.skip(1);
        while (reader.peek(reader.position()) != 0) {
            readListedFile();
        }
    }

    void readListedFile() throws FormatException {
        int name = reader.position();
        reader.skipString();
        add(files, Forms.STRING, name, reader.uleb());
        reader.uleb(); // its time
        reader.uleb(); // its size
    }

    private static void add(LongList items, int nameForm, long name, long directory) {
        items.add(nameForm);
        items.add(name);
        items.add(directory);
    }

    /** One more than the highest file number. */
    public int size() {
        return files.size() / ITEM;
    }

    /** The full path of a file, by its number; null if there is no such file. */
    public byte @Nullable [] path(long file) throws FormatException {
        if (!Unsigned.less(file, size()) || files.get((int) file * ITEM) == 0) {
            return null;
        }
        byte[] name = name(files, (int) file);
        return isAbsolute(name) ? name : join(directory(files.get((int) file * ITEM + 2)), name);
    }

    /** A file's path as the program has it, without the compilation directory. The file must exist. */
    public byte[] relativePath(int file) throws FormatException {
        byte[] name = name(files, file);
        long directory = files.get(file * ITEM + 2);
        return isAbsolute(name) || directory == 0 ? name : join(name(directories, (int) directory), name);
    }

    /** Equal for all paths that end in this file's name. 0 if the name cannot be read. */
    public int baseNameHash(int file) {
        try {
            return files.get(file * ITEM) == 0 ? 0 : baseNameHash(name(files, file));
        } catch (FormatException e) {
            return 0;
        }
    }

    /** Of what follows the last separator, without the bytes that decoding may change. */
    public static int baseNameHash(byte[] path) {
        int hash = 0;
        for (int i = path.length - 1; i >= 0 && !isSeparator(path[i]); i--) {
            hash = path[i] < '0' ? hash : 31 * hash + path[i];
        }
        return hash;
    }

    private byte[] directory(long number) throws FormatException {
        if (number == 0) {
            return compilationDirectory;
        }
        if (!Unsigned.less(number, directoryPaths.length)) {
            throw reader.error("a file is in directory " + number + ", which does not exist,");
        }
        byte[] path = directoryPaths[(int) number];
        if (path == null) {
            byte[] name = name(directories, (int) number);
            path = isAbsolute(name) ? name : join(compilationDirectory, name);
            directoryPaths[(int) number] = path;
        }
        return path;
    }

    private byte[] name(LongList items, int number) throws FormatException {
        return Forms.string(reader, (int) items.get(number * ITEM), items.get(number * ITEM + 1), sections);
    }

    /** By the rules of POSIX or Windows, since the file may have been built on either. */
    private static boolean isAbsolute(byte[] path) {
        return (path.length > 0 && isSeparator(path[0])) || (path.length > 2 && path[1] == ':' && isSeparator(path[2]));
    }

    private static boolean isSeparator(byte b) {
        return b == '/' || b == '\\';
    }

    /** Keeps "." and "..": with symbolic links, removing them could name another file. */
    private static byte[] join(byte[] directory, byte[] name) {
        if (directory.length == 0) {
            return name;
        }
        int start = isSeparator(directory[directory.length - 1]) ? directory.length : directory.length + 1;
        byte[] path = Arrays.copyOf(directory, start + name.length);
        if (start > directory.length) {
            path[directory.length] = '/';
        }
        System.arraycopy(name, 0, path, start, name.length);
        return path;
    }
}
