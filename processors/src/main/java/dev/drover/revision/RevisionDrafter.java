package dev.drover.revision;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.HookAnnotations;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.render.rules.HelmPlaceholders;
import dev.drover.render.rules.ObjectSanitizer;
import dev.drover.rollout.rules.Revision;
import dev.drover.spi.HelmRelease;
import dev.drover.spi.OptionalDialect;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.HubQueries;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Describes a policy's present objects as a revision would. An object's digest is that of its copy before any override,
 * so an edit that could reach no edge, such as a new field manager, makes no revision. Any thread may call it.
 */
public final class RevisionDrafter {
    /** An object's entry, with the overrides whose digests it lists. */
    private record Described(Revision.Entry entry, List<CanonicalJson> overrides) {}

    private final PlacementIndex placements;
    private final HubQueries hub;
    private final Cache<HubObject, String> digests = IdentityCaches.create();
    private final Cache<HubObject, Optional<HelmRelease>> releases = IdentityCaches.create();

    /** The matches are a new instance after an edit of the object, of its Namespace, or of a policy that matches. */
    private record Cached(MatchingPolicies matches, Map<ObjectKey, Optional<Described>> byPolicy) {}

    private final Cache<HubObject, Cached> described = IdentityCaches.create();

    /** A draft is asked for at each reconcile of a rollout and of a status, and rarely differs from the last. */
    private final Cache<Policy, Revision> lastDrafts = IdentityCaches.create();

    public RevisionDrafter(PlacementIndex placements) {
        this.placements = placements;
        this.hub = placements.hub();
    }

    /** An object's entry in the policy's next revision. Empty for a hook, or if the object is not selected. */
    public Optional<Revision.Entry> entryOf(Policy policy, ObjectKey key) {
        return hub.get(key).flatMap(object -> describe(policy, object)).map(Described::entry);
    }

    /** Whether it is unknown if the policy selects a hub object, so that a draft may keep the last revision's entry. */
    public boolean isSelectionUnknown(Policy policy, ObjectKey key) {
        return placements.policyMatches().of(key).matchOf(policy.key()) != MatchResult.YES
                && placements
                        .policiesConcerning(key)
                        .anyMatch(each -> each.key().equals(policy.key()));
    }

    @SuppressWarnings("ReferenceEquality")
    private Optional<Described> describe(Policy policy, HubObject object) {
        MatchingPolicies matches = placements.policyMatches().of(object.key());
        // Only the policy's present instance may fill the cache.
        Policy matched = matches.matching().stream()
                .filter(each -> each.key().equals(policy.key()))
                .findFirst()
                .orElse(null);
        if (matched == null) {
            return Optional.empty();
        }
        Cached cached = described.getIfPresent(object);
        if (cached == null || cached.matches() != matches) {
            cached = new Cached(matches, new ConcurrentHashMap<>(2));
            described.put(object, cached);
        }
        return cached.byPolicy().computeIfAbsent(policy.key(), same -> compute(matched, object));
    }

    private Optional<Described> compute(Policy policy, HubObject object) {
        if (!object.hasContent() || HookAnnotations.isHook(object.content())) {
            return Optional.empty();
        }
        return hub.candidate(object).flatMap(policy::overridesOf).map(overrides -> {
            List<String> hashes = overrides.stream().map(CanonicalJson::hash).toList();
            if (!object.key().is(Kind.SECRET)) {
                return new Described(new Revision.Entry(digestOf(object), hashes), overrides);
            }
            // Neither a Secret nor its overrides are stored, and no digest of its value is.
            String version = new CanonicalJson(object.uid() + object.resourceVersion() + hashes).hash();
            return new Described(new Revision.Entry(version, List.of()), List.of());
        });
    }

    /** The digest of an object other than a Secret. A Job that is made again differs, whatever its content. */
    public String digestOf(HubObject object) {
        return digests.get(object, same -> {
            try {
                ObjectNode copy = ObjectSanitizer.sanitize(object.content(), object.key());
                hub.dialects().implementing(OptionalDialect.class).forEach(dialect -> dialect.removeMarkers(copy));
                return new CanonicalJson(Json.write(copy) + (object.key().is(Kind.JOB) ? object.uid() : "")).hash();
            } catch (DroverException exceedsLimit) {
                return object.revision(); // The render of each copy reports the limit.
            }
        });
    }

    /**
     * Empty while it is not known which objects or overrides the policy has. An object of the last revision stays in
     * the draft while it is not known to be gone, as when the hub fails to list its kind.
     */
    public Optional<RevisionDraft> draft(Policy policy, Optional<Revision> last) {
        if (!hub.hasSynced() || !(placements.decision(policy) instanceof PlacementDecision.Chosen)) {
            return Optional.empty();
        }
        Map<ObjectKey, Revision.Entry> entries = new HashMap<>();
        Map<String, Supplier<CanonicalJson>> sources = new HashMap<>();
        List<HubObject> hooks = new ArrayList<>();
        for (ObjectKey key : placements.policyMatches().objectsOf(policy.key())) {
            HubObject object = hub.get(key).orElse(null);
            if (object == null || placements.policyMatches().of(key).matchOf(policy.key()) == MatchResult.NO) {
                continue;
            }
            Described each = describe(policy, object).orElse(null);
            if (each != null && lacksHelmRecord(object)) {
                return Optional.empty();
            } else if (each != null) {
                entries.put(key, each.entry());
                addSources(object, each, sources);
            } else if (HookAnnotations.isHook(object.content())) {
                hooks.add(object);
            } else {
                return Optional.empty();
            }
        }
        last.ifPresent(revision -> revision.entries().forEach((key, entry) -> {
            if (!entries.containsKey(key) && isInDoubt(policy, key)) {
                entries.put(key, entry);
            }
        }));
        Revision revision = lastDrafts
                .asMap()
                .compute(
                        policy,
                        (same, old) -> old != null && old.entries().equals(entries) ? old : new Revision(entries));
        sources.put(revision.digest(), revision::manifest);
        hooks.sort(Comparator.comparing(HubObject::key));
        return Optional.of(new RevisionDraft(revision, sources, hooks));
    }

    private void addSources(HubObject object, Described each, Map<String, Supplier<CanonicalJson>> sources) {
        if (!object.key().is(Kind.SECRET)) {
            sources.put(each.entry().content(), () -> contentToStore(object));
        }
        for (int index = 0; index < each.overrides().size(); index++) {
            CanonicalJson override = each.overrides().get(index);
            sources.put(each.entry().overrides().get(index), () -> override);
        }
    }

    private boolean isInDoubt(Policy policy, ObjectKey key) {
        String edge = placements.decision(policy).edges().stream().findFirst().orElse("");
        return placements.verdict(new CopyKey(edge, key), key, true) instanceof PlacementVerdict.Unknown;
    }

    /** Only Helm's present record of a release tells which fields a chart left to the server, so it is read now. */
    private CanonicalJson contentToStore(HubObject object) {
        return HelmPlaceholders.releaseToRead(object.content(), object.key().kind())
                .map(release -> HelmPlaceholders.disown(
                        object.content(),
                        recordsOf(release)
                                .map(secret -> secret.content().tree())
                                .toList()))
                .orElseGet(object::content);
    }

    /** Whether the cache has yet to read the content of a record that {@link #contentToStore} needs. */
    private boolean lacksHelmRecord(HubObject object) {
        return hub.helmRecords().namesRelease(object.key())
                && releases
                        .get(
                                object,
                                same -> HelmPlaceholders.releaseToRead(
                                        object.content(), object.key().kind()))
                        .stream()
                        .flatMap(this::recordsOf)
                        .anyMatch(record -> !record.hasContent());
    }

    private Stream<HubObject> recordsOf(HelmRelease release) {
        return hub.helmRecords().recordsOf(release).stream()
                .flatMap(key -> hub.get(key).stream())
                .filter(secret -> "helm".equals(secret.labels().get("owner"))
                        && release.name().equals(secret.labels().get("name"))
                        && !"superseded".equals(secret.labels().get("status")));
    }
}
