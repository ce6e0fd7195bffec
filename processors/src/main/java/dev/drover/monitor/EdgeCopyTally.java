package dev.drover.monitor;

import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.monitor.FleetCounter.State;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The state in which each copy on one edge was last counted, and the sums. A fleet has millions of copies, so this is
 * an open hash table with about eight bytes for each. {@link CopyCountsCache} fills it, on one thread. Any
 * thread may call {@link #stateOf}.
 */
@SuppressWarnings("EnumOrdinal") // The ordinals never leave this class.
final class EdgeCopyTally {
    private static final List<State> STATES = List.of(State.values());
    private static final List<ProblemReason> REASONS = List.of(ProblemReason.values());

    private final int[] byState = new int[STATES.size()];

    /** The last entry counts the copies without a problem. */
    private final int[] byReason = new int[REASONS.size() + 1];

    private @Nullable ObjectKey[] objects;
    private byte[] codes;
    private int size;

    EdgeCopyTally(int expected) {
        objects = new ObjectKey[capacityFor(expected)];
        codes = new byte[objects.length];
    }

    private static int capacityFor(int copies) {
        return copies + copies / 2 + 2;
    }

    /** Counts a copy, in place of whatever was counted for it before. */
    synchronized void put(ObjectKey object, State state, @Nullable ProblemReason reason) {
        int slot = slotOf(object);
        if (objects[slot] == null) {
            objects[slot] = object;
            size++;
        } else {
            addToSums(codes[slot], -1);
        }
        int code = state.ordinal() * byReason.length + (reason == null ? REASONS.size() : reason.ordinal());
        codes[slot] = (byte) code;
        addToSums(codes[slot], 1);

        if (size * 5L >= objects.length * 4L || size + 1 >= objects.length) {
            grow();
        }
    }

    /** Null if the copy has not been counted. */
    synchronized @Nullable State stateOf(ObjectKey object) {
        int slot = slotOf(object);
        return objects[slot] == null ? null : STATES.get(Byte.toUnsignedInt(codes[slot]) / byReason.length);
    }

    int count(State state) {
        return byState[state.ordinal()];
    }

    private void addToSums(byte code, int sign) {
        byState[Byte.toUnsignedInt(code) / byReason.length] += sign;
        byReason[Byte.toUnsignedInt(code) % byReason.length] += sign;
    }

    /** The slot that has the object, or else the free one where it belongs. */
    private int slotOf(ObjectKey object) {
        // Names that differ in their last digit have consecutive hashes, which would fill consecutive slots.
        int slot = Math.floorMod(object.hashCode() * 0x9E3779B9, objects.length);
        while (objects[slot] != null && !object.equals(objects[slot])) {
            slot = (slot + 1) % objects.length;
        }
        return slot;
    }

    private void grow() {
        @Nullable ObjectKey[] oldObjects = objects;
        byte[] oldCodes = codes;
        objects = new ObjectKey[capacityFor(size)];
        codes = new byte[objects.length];
        for (int old = 0; old < oldObjects.length; old++) {
            ObjectKey object = oldObjects[old];
            if (object != null) {
                int slot = slotOf(object);
                objects[slot] = object;
                codes[slot] = oldCodes[old];
            }
        }
    }

    int size() {
        return size;
    }

    /** Leaves out a count of zero. */
    void forEachState(ObjIntConsumer<State> action) {
        forEach(STATES, byState, action);
    }

    /** Leaves out a count of zero. */
    void forEachReason(ObjIntConsumer<ProblemReason> action) {
        forEach(REASONS, byReason, action);
    }

    private static <T> void forEach(List<T> values, int[] counts, ObjIntConsumer<T> action) {
        for (int index = 0; index < values.size(); index++) {
            if (counts[index] > 0) {
                action.accept(values.get(index), counts[index]);
            }
        }
    }
}
