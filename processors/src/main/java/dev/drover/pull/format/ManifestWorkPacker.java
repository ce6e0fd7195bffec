package dev.drover.pull.format;

import dev.drover.core.ObjectKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Packs manifests into ManifestWorks. A manifest stays where it is, so that a change rewrites few works. */
public final class ManifestWorkPacker {
    /** A work holds this many bytes of manifests, or a single larger manifest. */
    public static final int MAX_BYTES = 32 * 1024;

    /** A work takes new manifests up to this size, so that a small edit does not push a manifest out. */
    private static final int FILL_BYTES = MAX_BYTES - MAX_BYTES / 8;

    private static final class Bin {
        final List<WorkManifest> manifests = new ArrayList<>();
        int size;
        boolean isChanged;
        boolean isExclusive;

        void add(WorkManifest manifest) {
            manifests.add(manifest);
            size += manifest.size();
        }
    }

    private final Map<String, Bin> bins = new TreeMap<>();
    private final Predicate<ObjectKey> needsOwnWork;

    private ManifestWorkPacker(Predicate<ObjectKey> needsOwnWork) {
        this.needsOwnWork = needsOwnWork;
    }

    /**
     * Returns the works that must change, each with all its manifests. A work with none is to be deleted.
     *
     * @param suspect the works to write again even if their manifests have the right digests
     */
    public static Map<String, List<WorkManifest>> pack(
            Map<String, List<WorkManifest>> stored,
            Set<String> suspect,
            Map<ObjectKey, WorkManifest> wanted,
            Predicate<ObjectKey> needsOwnWork) {
        ManifestWorkPacker packer = new ManifestWorkPacker(needsOwnWork);
        Map<ObjectKey, WorkManifest> unplaced = new HashMap<>(wanted);
        new TreeMap<>(stored)
                .forEach((name, manifests) -> packer.refill(name, manifests, suspect.contains(name), unplaced));
        new TreeMap<>(unplaced).values().forEach(packer::place);
        Map<String, List<WorkManifest>> changes = new TreeMap<>();
        packer.bins.forEach((name, bin) -> {
            if (bin.isChanged) {
                changes.put(name, List.copyOf(bin.manifests));
            }
        });
        return changes;
    }

    /** If a work has become too full, its changed manifests are the ones that move. */
    private void refill(
            String name, List<WorkManifest> stored, boolean isSuspect, Map<ObjectKey, WorkManifest> unplaced) {
        List<WorkManifest> staying = new ArrayList<>();
        List<WorkManifest> changed = new ArrayList<>();
        for (WorkManifest old : stored) {
            WorkManifest manifest = unplaced.remove(old.key());
            if (manifest != null) {
                staying.add(manifest);
                if (!manifest.digest().equals(old.digest())) {
                    changed.add(manifest);
                }
            }
        }
        Bin bin = new Bin();
        bin.isChanged = isSuspect || !changed.isEmpty() || staying.size() < stored.size() || staying.isEmpty();
        int size = staying.stream().mapToInt(WorkManifest::size).sum();
        changed.sort(Comparator.comparingInt(WorkManifest::size).reversed());
        for (WorkManifest manifest : changed) {
            if (staying.size() > 1 && (size > MAX_BYTES || needsOwnWork.test(manifest.key()))) {
                staying.remove(manifest);
                size -= manifest.size();
                unplaced.put(manifest.key(), manifest);
            }
        }
        staying.forEach(bin::add);
        bin.isExclusive =
                staying.size() == 1 && needsOwnWork.test(staying.get(0).key());
        bins.put(name, bin);
    }

    /** Prefers a work that is being written anyway. */
    private void place(WorkManifest manifest) {
        boolean isAlone = needsOwnWork.test(manifest.key());
        Bin home = null;
        for (Bin bin : bins.values()) {
            boolean hasRoom = bin.manifests.isEmpty()
                    || (!isAlone && !bin.isExclusive && bin.size + manifest.size() <= FILL_BYTES);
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
        home.isExclusive = isAlone;
    }
}
