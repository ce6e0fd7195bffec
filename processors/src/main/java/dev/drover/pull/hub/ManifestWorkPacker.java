package dev.drover.pull.hub;

import dev.drover.core.ObjectKey;
import dev.drover.pull.format.MailboxNames;
import dev.drover.pull.format.WorkManifest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Packs letters into ManifestWorks so that a change rewrites as few as it can: a letter stays where it is. */
final class ManifestWorkPacker {
    /** A work holds so many bytes of letters, or one larger letter. */
    static final int MOST = 32 * 1024;

    /** A work takes new letters up to here, so that a small edit does not push one out. */
    private static final int FILL = MOST - MOST / 8;

    private static final class Bin {
        final List<WorkManifest> letters = new ArrayList<>();
        int size;
        boolean isChanged;
        boolean isPrivate;

        void add(WorkManifest manifest) {
            letters.add(manifest);
            size += manifest.size();
        }
    }

    private final Map<String, Bin> bins = new TreeMap<>();
    private final Predicate<ObjectKey> travelsAlone;

    private ManifestWorkPacker(Predicate<ObjectKey> travelsAlone) {
        this.travelsAlone = travelsAlone;
    }

    /**
     * The works that must change, each with all its letters. One with none is to be deleted.
     *
     * @param suspect works to write again even if their seals are right
     */
    static Map<String, List<WorkManifest>> pack(
            Map<String, List<WorkManifest>> stored,
            Set<String> suspect,
            Map<ObjectKey, WorkManifest> wanted,
            Predicate<ObjectKey> travelsAlone) {
        ManifestWorkPacker packer = new ManifestWorkPacker(travelsAlone);
        Map<ObjectKey, WorkManifest> homeless = new HashMap<>(wanted);
        new TreeMap<>(stored)
                .forEach((name, letters) -> packer.refill(name, letters, suspect.contains(name), homeless));
        new TreeMap<>(homeless).values().forEach(packer::house);
        Map<String, List<WorkManifest>> changes = new TreeMap<>();
        packer.bins.forEach((name, bin) -> {
            if (bin.isChanged) {
                changes.put(name, List.copyOf(bin.letters));
            }
        });
        return changes;
    }

    /** Of a work that has become too full, the letters that have changed are the ones to move. */
    private void refill(
            String name, List<WorkManifest> stored, boolean isSuspect, Map<ObjectKey, WorkManifest> homeless) {
        List<WorkManifest> staying = new ArrayList<>();
        List<WorkManifest> changed = new ArrayList<>();
        for (WorkManifest old : stored) {
            WorkManifest manifest = homeless.remove(old.key());
            if (manifest != null) {
                staying.add(manifest);
                if (!manifest.seal().equals(old.seal())) {
                    changed.add(manifest);
                }
            }
        }
        Bin bin = new Bin();
        bin.isChanged = isSuspect || !changed.isEmpty() || staying.size() < stored.size() || staying.isEmpty();
        int size = staying.stream().mapToInt(WorkManifest::size).sum();
        changed.sort(Comparator.comparingInt(WorkManifest::size).reversed());
        for (WorkManifest manifest : changed) {
            if (staying.size() > 1 && (size > MOST || travelsAlone.test(manifest.key()))) {
                staying.remove(manifest);
                size -= manifest.size();
                homeless.put(manifest.key(), manifest);
            }
        }
        staying.forEach(bin::add);
        bin.isPrivate = staying.size() == 1 && travelsAlone.test(staying.get(0).key());
        bins.put(name, bin);
    }

    /** A work that is being written anyway comes first. */
    private void house(WorkManifest manifest) {
        boolean isAlone = travelsAlone.test(manifest.key());
        Bin home = null;
        for (Bin bin : bins.values()) {
            boolean hasRoom =
                    bin.letters.isEmpty() || (!isAlone && !bin.isPrivate && bin.size + manifest.size() <= FILL);
            if (hasRoom && (home == null || (bin.isChanged && !home.isChanged))) {
                home = bin;
            }
        }
        if (home == null) {
            int number = 1;
            while (bins.containsKey(MailboxNames.WORK_PREFIX + number)) {
                number++;
            }
            home = new Bin();
            bins.put(MailboxNames.WORK_PREFIX + number, home);
        }
        home.add(manifest);
        home.isChanged = true;
        home.isPrivate = isAlone;
    }
}
