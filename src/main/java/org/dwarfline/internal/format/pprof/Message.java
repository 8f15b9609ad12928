package org.dwarfline.internal.format.pprof;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.function.FailableConsumer;
import org.dwarfline.internal.collect.LongList;
import org.jspecify.annotations.Nullable;

/** A protocol buffer as a list of fields, so that those that nobody here knows are written back as they came. */
public final class Message {
    /** @param bytes null for a varint; else a delimited field's content, or all of a field of any other type */
    private record Field(int tag, long value, @Nullable ByteString bytes) {
        int number() {
            return WireFormat.getTagFieldNumber(tag);
        }

        boolean isDelimited() {
            return WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED;
        }
    }

    private static final int TYPE_BITS = 3;

    private final List<Field> fields = new ArrayList<>();

    /** Adds the fields in the bytes, and takes ownership of the array. If it throws, those before the damage are added. */
    public void merge(byte[] bytes) throws IOException {
        merge(UnsafeByteOperations.unsafeWrap(bytes));
    }

    private Message merge(ByteString bytes) throws IOException {
        CodedInputStream in = bytes.newCodedInput();
        in.enableAliasing(true);
        for (int start = 0, tag; (tag = in.readTag()) != 0; start = in.getTotalBytesRead()) {
            fields.add(
                    switch (WireFormat.getTagWireType(tag)) {
                        case WireFormat.WIRETYPE_VARINT -> new Field(tag, in.readInt64(), null);
                        case WireFormat.WIRETYPE_LENGTH_DELIMITED -> new Field(tag, 0, in.readBytes());
                        default -> {
                            in.skipField(tag);
                            yield new Field(tag, 0, bytes.substring(start, in.getTotalBytesRead()));
                        }
                    });
        }
        return this;
    }

    /** 0 if it is absent. */
    public long number(int field) {
        for (int i = fields.size() - 1; i >= 0; i--) {
            if (fields.get(i).number() == field) {
                return fields.get(i).value;
            }
        }
        return 0;
    }

    /** A repeated field, packed or not. */
    public long[] numbers(int field) throws IOException {
        LongList numbers = new LongList();
        for (Field each : fields) {
            if (each.number() == field && each.bytes == null) {
                numbers.add(each.value);
            } else if (each.number() == field && each.bytes != null) {
                for (CodedInputStream packed = each.bytes.newCodedInput(); !packed.isAtEnd(); ) {
                    numbers.add(packed.readInt64());
                }
            }
        }
        return numbers.toArray();
    }

    /** The contents of a repeated field of strings. */
    public List<byte[]> strings(int field) {
        return contents(field).stream().map(ByteString::toByteArray).toList();
    }

    public List<Message> messages(int field) throws IOException {
        List<Message> messages = new ArrayList<>();
        forEach(field, messages::add);
        return messages;
    }

    /** Parses one at a time. */
    public void forEach(int field, FailableConsumer<Message, IOException> action) throws IOException {
        for (ByteString content : contents(field)) {
            action.accept(new Message().merge(content));
        }
    }

    private List<ByteString> contents(int field) {
        List<ByteString> contents = new ArrayList<>();
        for (Field each : fields) {
            if (each.number() == field && each.bytes != null && each.isDelimited()) {
                contents.add(each.bytes);
            }
        }
        return contents;
    }

    /** A copy with none of these fields. */
    public Message without(int... unwanted) {
        Message copy = new Message();
        for (Field each : fields) {
            if (!ArrayUtils.contains(unwanted, each.number())) {
                copy.fields.add(each);
            }
        }
        return copy;
    }

    /** Replaces a field. 0 is left out, as it is the default. */
    public Message set(int field, long value) {
        fields.removeIf(each -> each.number() == field);
        if (value != 0) {
            fields.add(new Field(field << TYPE_BITS | WireFormat.WIRETYPE_VARINT, value, null));
        }
        return this;
    }

    public Message add(int field, long[] numbers) throws IOException {
        int size = 0;
        for (long number : numbers) {
            size += CodedOutputStream.computeInt64SizeNoTag(number);
        }
        byte[] packed = new byte[size];
        CodedOutputStream out = CodedOutputStream.newInstance(packed);
        for (long number : numbers) {
            out.writeInt64NoTag(number);
        }
        return add(field, packed);
    }

    public Message add(int field, Message message) throws IOException {
        return add(field, message.toBytes());
    }

    public Message add(int field, byte[] bytes) {
        fields.add(new Field(field << TYPE_BITS | WireFormat.WIRETYPE_LENGTH_DELIMITED, 0, ByteString.copyFrom(bytes)));
        return this;
    }

    /** Messages that are written one after the other read as one with all their fields. */
    public void writeTo(OutputStream out) throws IOException {
        out.write(toBytes());
    }

    private byte[] toBytes() throws IOException {
        int size = 0;
        for (Field each : fields) {
            size += each.bytes == null
                    ? CodedOutputStream.computeInt64Size(each.number(), each.value)
                    : each.isDelimited()
                            ? CodedOutputStream.computeBytesSize(each.number(), each.bytes)
                            : each.bytes.size();
        }
        byte[] bytes = new byte[size];
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        for (Field each : fields) {
            if (each.bytes == null) {
                out.writeInt64(each.number(), each.value);
            } else if (each.isDelimited()) {
                out.writeBytes(each.number(), each.bytes);
            } else {
                out.writeRawBytes(each.bytes);
            }
        }
        return bytes;
    }
}
