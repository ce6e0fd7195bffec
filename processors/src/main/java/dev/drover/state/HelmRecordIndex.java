package dev.drover.state;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.HookAnnotations;
import dev.drover.spi.HelmRecord;
import dev.drover.spi.HelmRecords;
import dev.drover.spi.HelmRelease;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Indexes Helm's release Secrets on the hub, and the objects that name a release. The {@link HubCache} writes it, and
 * any thread may read it. A record is unpacked only when a policy asks about its release.
 *
 * <p>Helm stores a revision's record before it applies the objects, and marks the previous revision as superseded only
 * after it has deleted those that the new one lacks. So the deployed revision counts together with all later ones.
 */
public final class HelmRecordIndex implements HelmRecords {
    private static final Pattern RECORD_NAME = Pattern.compile("sh\\.helm\\.release\\.v1\\.(.+)\\.v(\\d{1,9})");
    private static final String DEPLOYED = "deployed";
    private static final String SUPERSEDED = "superseded";

    private final BooleanSupplier areSecretsListed;
    private final Map<HelmRelease, Map<Integer, StoredRevision>> revisions = new ConcurrentHashMap<>();
    private final Map<ObjectKey, String> releaseNames = new ConcurrentHashMap<>();

    /** Counts the edits of records by the hash of their release's name. A collision only costs a cached answer. */
    private final AtomicLongArray recordEdits = new AtomicLongArray(1024);

    HelmRecordIndex(BooleanSupplier areSecretsListed) {
        this.areSecretsListed = areSecretsListed;
    }

    /** Takes a hub object as it is after an edit, or null after its deletion. */
    void update(ObjectKey key, @Nullable HubObject object) {
        Matcher record = RECORD_NAME.matcher(key.name());
        if (key.is(Kind.SECRET) && record.matches()) {
            int number = Integer.parseInt(record.group(2));
            revisions.compute(new HelmRelease(key.namespace(), record.group(1)), (release, known) -> {
                Map<Integer, StoredRevision> next = known == null ? new ConcurrentHashMap<>() : known;
                next.compute(number, (same, old) -> object == null ? null : new StoredRevision(number, object));
                return next.isEmpty() ? null : next;
            });
            recordEdits.incrementAndGet(slotOf(record.group(1)));
        } else if (!key.ownNamespace().isEmpty()) {
            String name = object == null ? null : HelmRelease.nameOn(object).orElse(null);
            releaseNames.compute(key, (same, old) -> name);
        }
    }

    /** Whether an object names a release, so that a record may decide which policies select it. */
    public boolean namesRelease(ObjectKey key) {
        return releaseNames.containsKey(key);
    }

    /** A number that changes whenever {@link #lookUp} may give another answer about an unchanged object. */
    public long epochFor(ObjectKey key) {
        String release = releaseNames.get(key);
        return release != null && areSecretsListed.getAsBoolean() ? recordEdits.get(slotOf(release)) : -1;
    }

    private int slotOf(String release) {
        return Math.floorMod(release.hashCode(), recordEdits.length());
    }

    /** The objects that name any release. */
    public List<ObjectKey> objects() {
        return List.copyOf(releaseNames.keySet());
    }

    /** The objects that name a release of this name. */
    public Stream<ObjectKey> objectsNaming(String release) {
        return releaseNames.entrySet().stream()
                .filter(entry -> entry.getValue().equals(release))
                .map(Map.Entry::getKey);
    }

    /** The Secrets that record the revisions of a release. */
    public List<ObjectKey> recordsOf(HelmRelease release) {
        return revisions.getOrDefault(release, Map.of()).values().stream()
                .map(revision -> revision.secret.key())
                .toList();
    }

    /** The objects outside a release's namespace that name a release of that name. */
    public List<ObjectKey> objectsOutside(HelmRelease release) {
        return objectsNaming(release.name())
                .filter(key -> !key.ownNamespace().equals(release.namespace()))
                .toList();
    }

    /** The release of which a Secret is a record, if it has the name of one. */
    public static Optional<HelmRelease> releaseRecordedIn(ObjectKey secret) {
        Matcher record = RECORD_NAME.matcher(secret.name());
        return secret.is(Kind.SECRET) && record.matches()
                ? Optional.of(new HelmRelease(secret.namespace(), record.group(1)))
                : Optional.empty();
    }

    @Override
    public Answer lookUp(HelmRelease release, HubObject object) {
        if (!areSecretsListed.getAsBoolean()) {
            return Answer.NOT_READ;
        }
        List<StoredRevision> current =
                current(List.copyOf(revisions.getOrDefault(release, Map.of()).values()));
        if (!current.stream().allMatch(revision -> revision.secret.hasContent())) {
            return Answer.NOT_READ;
        }
        if (current.stream().anyMatch(revision -> revision.contents().objects().contains(object.key()))) {
            return Answer.LISTED;
        }
        if (isKeptByHelm(object)) {
            return Answer.LEFT_BEHIND;
        }
        boolean isConclusive = current.stream().anyMatch(revision -> revision.hasStatus(DEPLOYED))
                && current.stream().allMatch(revision -> revision.contents().isComplete());
        if (isConclusive) {
            return Answer.NOT_LISTED;
        }
        // An uninstall deletes the records, but not the hooks.
        return HookAnnotations.isHook(object.content()) ? Answer.LEFT_BEHIND : Answer.UNCONFIRMED;
    }

    /** The last revision that was deployed, and those after it, which are under way or have failed halfway. */
    private static List<StoredRevision> current(Collection<StoredRevision> all) {
        int first = all.stream()
                .filter(revision -> revision.hasStatus(DEPLOYED) || revision.hasStatus(SUPERSEDED))
                .mapToInt(revision -> revision.number)
                .max()
                .orElse(0);
        return all.stream()
                .filter(revision -> revision.number >= first
                        && !revision.hasStatus(SUPERSEDED)
                        && !revision.hasStatus("uninstalled"))
                .toList();
    }

    /** Helm leaves such an object on the hub when an upgrade takes it out of the release. */
    private static boolean isKeptByHelm(HubObject object) {
        return object.annotation("helm.sh/resource-policy").strip().equalsIgnoreCase("keep");
    }

    private static final class StoredRevision {
        private final int number;
        private final HubObject secret;

        @GuardedBy("this")
        private HelmRecord.@Nullable Contents contents;

        StoredRevision(int number, HubObject secret) {
            this.number = number;
            this.secret = secret;
        }

        boolean hasStatus(String status) {
            return status.equals(secret.labels().get("status"));
        }

        synchronized HelmRecord.Contents contents() {
            if (contents == null) {
                contents = HelmRecord.read(secret.content().tree())
                        .map(HelmRecord::contents)
                        .orElse(HelmRecord.Contents.UNREADABLE);
            }
            return contents;
        }
    }
}
