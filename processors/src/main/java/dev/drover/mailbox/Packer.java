package dev.drover.mailbox;

import dev.drover.model.ObjectKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Packs letters into ManifestWorks so that a change rewrites as few as it can: a letter stays where it is. */
final class Packer {
    /** A work holds so many bytes of letters, or one larger letter. */
    static final int MOST = 32 * 1024;

    /** A work takes new letters up to here, so that a small edit does not push one out. */
    private static final int FILL = MOST - MOST / 8;

    private static final class Bin {
        final List<Letter> letters = new ArrayList<>();
        int size;
        boolean isChanged;
        boolean isPrivate;

        void add(Letter letter) {
            letters.add(letter);
            size += letter.size();
        }
    }

    private final Map<String, Bin> bins = new TreeMap<>();
    private final Predicate<ObjectKey> travelsAlone;

    private Packer(Predicate<ObjectKey> travelsAlone) {
        this.travelsAlone = travelsAlone;
    }

    /**
     * The works that must change, each with all its letters. One with none is to be deleted.
     *
     * @param suspect works to write again even if their seals are right
     */
    static Map<String, List<Letter>> pack(
            Map<String, List<Letter>> stored,
            Set<String> suspect,
            Map<ObjectKey, Letter> wanted,
            Predicate<ObjectKey> travelsAlone) {
        Packer packer = new Packer(travelsAlone);
        Map<ObjectKey, Letter> homeless = new HashMap<>(wanted);
        new TreeMap<>(stored)
                .forEach((name, letters) -> packer.refill(name, letters, suspect.contains(name), homeless));
        new TreeMap<>(homeless).values().forEach(packer::house);
        Map<String, List<Letter>> changes = new TreeMap<>();
        packer.bins.forEach((name, bin) -> {
            if (bin.isChanged) {
                changes.put(name, List.copyOf(bin.letters));
            }
        });
        return changes;
    }

    /** Of a work that has become too full, the letters that have changed are the ones to move. */
    private void refill(String name, List<Letter> stored, boolean isSuspect, Map<ObjectKey, Letter> homeless) {
        List<Letter> staying = new ArrayList<>();
        List<Letter> changed = new ArrayList<>();
        for (Letter old : stored) {
            Letter letter = homeless.remove(old.key());
            if (letter != null) {
                staying.add(letter);
                if (!letter.seal().equals(old.seal())) {
                    changed.add(letter);
                }
            }
        }
        Bin bin = new Bin();
        bin.isChanged = isSuspect || !changed.isEmpty() || staying.size() < stored.size() || staying.isEmpty();
        int size = staying.stream().mapToInt(Letter::size).sum();
        changed.sort(Comparator.comparingInt(Letter::size).reversed());
        for (Letter letter : changed) {
            if (staying.size() > 1 && (size > MOST || travelsAlone.test(letter.key()))) {
                staying.remove(letter);
                size -= letter.size();
                homeless.put(letter.key(), letter);
            }
        }
        staying.forEach(bin::add);
        bin.isPrivate = staying.size() == 1 && travelsAlone.test(staying.get(0).key());
        bins.put(name, bin);
    }

    /** A work that is being written anyway comes first. */
    private void house(Letter letter) {
        boolean isAlone = travelsAlone.test(letter.key());
        Bin home = null;
        for (Bin bin : bins.values()) {
            boolean hasRoom = bin.letters.isEmpty() || (!isAlone && !bin.isPrivate && bin.size + letter.size() <= FILL);
            if (hasRoom && (home == null || (bin.isChanged && !home.isChanged))) {
                home = bin;
            }
        }
        if (home == null) {
            int number = 1;
            while (bins.containsKey(Addresses.WORK_PREFIX + number)) {
                number++;
            }
            home = new Bin();
            bins.put(Addresses.WORK_PREFIX + number, home);
        }
        home.add(letter);
        home.isChanged = true;
        home.isPrivate = isAlone;
    }
}
