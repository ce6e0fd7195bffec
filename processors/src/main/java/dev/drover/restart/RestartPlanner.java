package dev.drover.restart;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.placement.PlacementIndex;
import dev.drover.render.rules.RestartTemplates;
import dev.drover.render.rules.SettingDigests;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the digests that a workload's copy is to carry under {@code restartOnChange}, from what its edge holds. The
 * exchanges of copies, the gates and the reports call it on any thread.
 */
public final class RestartPlanner {
    private record Inputs(CopyState.Rendering plain, Map<ObjectKey, String> digests) {}

    private final HubQueries hub;
    private final CopyQueries copies;
    private final Ticker ticker;
    private final SettingObserver observer;
    private final SettingReaderIndex readers = new SettingReaderIndex();
    private final Cache<DesiredState.Put, RestartTemplates> templates = IdentityCaches.create();

    /** Edges that hold the same settings share one render, which lives for as long as any copy refers to it. */
    private final Cache<Inputs, CopyState.Rendering> renders =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

    /** In a preview, the settings that count as written. Null in a running Drover. */
    private volatile @Nullable Set<CopyKey> assumedWrites;

    public RestartPlanner(
            PlacementIndex placements, CopyQueries copies, EdgeStateQueries edgeStates, RestartKey key, Ticker ticker) {
        this.hub = placements.hub();
        this.copies = copies;
        this.ticker = ticker;
        this.observer = new SettingObserver(placements, copies, edgeStates, key);
    }

    /** Whether any policy of a copy asks for restarts. */
    public boolean isAskedFor(DesiredState.Put put) {
        for (ObjectKey key : put.origin().policies()) {
            Policy policy = hub.policies().get(key);
            if (policy != null && policy.restartsOnChange()) {
                return true;
            }
        }
        return false;
    }

    private RestartTemplates templatesOf(CopyState.Rendering rendering) {
        Kind kind = rendering.variant().identity().kind();
        DesiredState.Put plain = rendering.withoutSettings().put();
        if (!isAskedFor(plain) || !RestartTemplates.mayBeIn(kind, plain.isCustom())) {
            return RestartTemplates.NONE;
        }
        return templates.get(
                plain, same -> RestartTemplates.of(plain, crdOf(kind).tree()));
    }

    private CanonicalJson crdOf(Kind kind) {
        return hub.discovery()
                .find(kind)
                .flatMap(resource -> hub.get(resource.crdKey()))
                .map(HubObject::content)
                .orElse(CanonicalJson.EMPTY);
    }

    /** The settings on the same edge whose change restarts this render of a workload. */
    public List<CopyKey> settingsOf(CopyKey workload, CopyState.Rendering rendering) {
        return templatesOf(rendering).settings().stream()
                .map(setting -> new CopyKey(workload.edge(), setting))
                .toList();
    }

    /** The render with the digests that are due now. From here on, a reconcile of a setting requeues the workload. */
    CopyState.Rendering annotate(CopyKey workload, CopyState.Rendering rendering) {
        List<ObjectKey> settings = templatesOf(rendering).settings();
        if (!settings.isEmpty()) {
            readers.add(workload.object(), settings, ticker.nanos());
        }
        return with(rendering, digests(workload, rendering, Objects.requireNonNullElse(assumedWrites, Set.of())));
    }

    private CopyState.Rendering with(CopyState.Rendering rendering, Map<ObjectKey, String> digests) {
        CopyState.Rendering plain = rendering.withoutSettings();
        if (digests.isEmpty() || digests.equals(rendering.settings())) {
            return digests.isEmpty() ? plain : rendering;
        }
        RestartTemplates found = templatesOf(plain);
        return found.byPointer().isEmpty()
                ? plain
                : renders.get(
                        new Inputs(plain, digests),
                        same -> new CopyState.Rendering(
                                plain.variant(), found.annotate(plain.put(), digests), digests, plain));
    }

    private Map<ObjectKey, String> digests(CopyKey workload, CopyState.Rendering rendering, Set<CopyKey> written) {
        Map<ObjectKey, String> digests = new HashMap<>();
        for (CopyKey key : settingsOf(workload, rendering)) {
            ObjectKey name = key.object();
            CopyState setting = copies.get(key).orElseGet(() -> CopyState.of(name));
            SettingObserver.renderingOf(setting)
                    .filter(any -> written.contains(key) && !SettingObserver.isDelivered(setting))
                    .map(next -> observer.digestOf(name, next.put()))
                    .or(() -> SettingDigests.choose(facts(workload, rendering, key, setting)))
                    .ifPresent(digest -> digests.put(name, digest));
        }
        return Map.copyOf(digests);
    }

    private SettingDigests.Facts facts(CopyKey workload, CopyState.Rendering last, CopyKey key, CopyState setting) {
        ObjectKey name = key.object();
        Optional<ObservedCopy> running = copies.observed(workload);
        Optional<String> rendered =
                Optional.ofNullable(last.settings().get(name)).filter(digest -> !digest.equals(SettingDigests.NO_KEY));
        Optional<String> loaded =
                running.flatMap(copy -> copy.spec().hash().equals(last.put().hash())
                        ? rendered
                        : Optional.of(Ownership.annotation(
                                        copy.provenance().metadata().tree(), RestartTemplates.annotationFor(name)))
                                .filter(digest -> !digest.isEmpty()));
        return new SettingDigests.Facts(
                loaded,
                observer.digestOfData(name, setting),
                observer.digestOfCopy(name, setting),
                running.isEmpty() ? rendered : Optional.empty(),
                running.isEmpty()
                        ? observer.expectedDigest(key, setting, last.inputs().policies())
                        : Optional.empty());
    }

    /** Whether a render has the digests of what the edge holds, and the edge is about to get no other settings. */
    public boolean isCurrent(CopyKey workload, CopyState.Rendering rendering) {
        if (!isAskedFor(rendering.put())) {
            return rendering.settings().isEmpty();
        }
        // A setting that arrives between these two reads must show in the second.
        return settingsOf(workload, rendering).stream().noneMatch(observer::isArriving)
                && !lacksKey(rendering)
                && rendering.settings().equals(digests(workload, rendering, Set.of()));
    }

    public static boolean lacksKey(CopyState.Rendering rendering) {
        return rendering.settings().containsValue(SettingDigests.NO_KEY);
    }

    /** Whether the edge has shown which digests the workload carries, and every setting has a verdict. */
    public boolean isKnown(CopyKey workload, List<CopyKey> settings) {
        return observer.isListed(workload)
                && settings.stream().map(observer::verdictOn).noneMatch(PlacementVerdict.Unknown.PENDING::equals);
    }

    /** Whether the hub lacks a setting that the workload began to name less than this long ago. */
    public boolean isNewAndMissing(CopyKey workload, CopyKey setting, Duration span) {
        Long since = readers.settingsOf(workload.object()).get(setting.object());
        return since != null
                && !ticker.hasPassed(span, since)
                && hub.get(setting.object()).isEmpty();
    }

    /** The render of a setting that its edge lacks, if a gate held that render back when it was last asked. */
    public Optional<DesiredState.Put> heldRender(CopyKey setting) {
        return copies.get(setting)
                .filter(copy -> copy.delivery().isHeld() && !SettingObserver.isDelivered(copy))
                .filter(copy ->
                        copy.observed() == null || !copy.observed().spec().isDeleting())
                .flatMap(SettingObserver::renderingOf)
                .map(CopyState.Rendering::put);
    }

    /** A number that changes with each setting that a workload names, on the hub or on any edge. */
    public long settingsVersion(ObjectKey workload) {
        long version = 0;
        for (ObjectKey setting : readers.settingsOf(workload).keySet()) {
            int revision = hub.get(setting).map(HubObject::revision).hashCode();
            version += 31 * copies.changedAt(setting) + revision;
        }
        return version;
    }

    /** Whether a copy is of a workload that names a setting, or of such a setting. */
    boolean concerns(ObjectKey object) {
        return !readers.readersOf(object).isEmpty()
                || !readers.settingsOf(object).isEmpty();
    }

    /** Returns the workloads on the same edge that name a copy. Forgets a workload whose last copy has gone. */
    List<CopyKey> afterReconcile(CopyKey key) {
        if (copies.get(key).isEmpty()) {
            readers.removeIf(key.object(), workload -> copies.changedAt(workload) == 0);
        }
        return readers.readersOf(key.object()).stream()
                .map(workload -> new CopyKey(key.edge(), workload))
                .filter(workload -> copies.get(workload).isPresent())
                .toList();
    }

    /** For a preview: from now on, these settings count as written with their present renders. */
    public void assumeWritten(Set<CopyKey> settings) {
        assumedWrites = Set.copyOf(settings);
    }

    public boolean isPreview() {
        return assumedWrites != null;
    }

    /** For a preview: whether a workload's copy would stay as it is, if no setting were written. */
    public boolean onlyRestarts(CopyKey workload, CopyState.Rendering rendering) {
        String hash =
                with(rendering, digests(workload, rendering, Set.of())).put().hash();
        return !hash.equals(rendering.put().hash())
                && copies.observed(workload)
                        .filter(copy -> copy.spec().hash().equals(hash))
                        .isPresent();
    }
}
