package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.LabelSyntax;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.PartitionedKey;
import dev.drover.core.copy.CopyReport;
import dev.drover.dialect.kubestellar.cel.CelCostLimiter;
import dev.drover.dialect.kubestellar.cel.CollectorTable;
import dev.drover.dialect.kubestellar.cel.CompiledStatusCollector;
import dev.drover.dialect.kubestellar.cel.CompiledStatusCollector.Row;
import dev.drover.spi.DialectContext;
import dev.drover.spi.HubView;
import dev.drover.spi.HubWrite;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.SelectionCandidate;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The queue key of one KubeStellar CombinedStatus, which also computes the next write to that CombinedStatus. There is
 * one for each pair of a hub object and a policy, whether or not the CombinedStatus should exist.
 */
record CombinedStatusJob(ObjectKey object, String objectUid, String policyUid) implements PartitionedKey {
    private static final String LABEL = "status.kubestellar.io/";
    private static final String OMITTED = "it is left out, since the results together would be over 1 MiB";

    /** The jobs for the CombinedStatuses that an object should have. */
    static List<CombinedStatusJob> of(HubObject object, DialectContext context) {
        return BindingPolicy.among(context.policiesOf(object.key()))
                .filter(policy -> !collectors(policy, object, context.hub()).isEmpty())
                .flatMap(policy -> context.hub().get(policy.key()).stream())
                .map(policy -> new CombinedStatusJob(object.key(), object.uid(), policy.uid()))
                .toList();
    }

    private static List<String> collectors(BindingPolicy policy, HubObject object, HubView hub) {
        boolean hasCollectors = !policy.allModulations().collectors().isEmpty();
        Optional<SelectionCandidate> candidate = hasCollectors ? hub.candidate(object) : Optional.empty();
        return candidate.map(each -> policy.modulation(each).collectors()).orElse(List.of());
    }

    /** The job of a stored CombinedStatus. Empty unless its name and owner agree, as in all that Drover writes. */
    static Optional<CombinedStatusJob> read(HubObject stored) {
        ObjectKey key = stored.key();
        JsonNode owner = stored.at("/metadata/ownerReferences/0");
        String uid = owner.path("uid").asText();
        String namespace = key.namespace().equals(KubeStellarKinds.REPORTS) ? "" : key.namespace();
        ObjectKey object = new ObjectKey(Kind.of(owner), namespace, Json.text(owner, "name"));
        return key.name().startsWith(uid + ".")
                ? Optional.of(new CombinedStatusJob(object, uid, key.name().substring(uid.length() + 1)))
                : Optional.empty();
    }

    /** The queue runs one job of a policy at a time, so that a costly collector delays no other policy. */
    @Override
    public String partition() {
        return policyUid;
    }

    ObjectKey key() {
        String namespace = object.isNamespaced() ? object.namespace() : KubeStellarKinds.REPORTS;
        return new ObjectKey(KubeStellarKinds.COMBINED, namespace, objectUid + "." + policyUid);
    }

    boolean isCostly(DialectContext context, StatusCollectorCache cache) {
        HubView hub = context.hub();
        return hub.get(object)
                .flatMap(source -> policyOf(source, context).map(policy -> collectors(policy, source, hub)))
                .filter(names -> cache.areCostly(names, hub))
                .isPresent();
    }

    HubWrite nextWrite(DialectContext context, StatusCollectorCache collectors) {
        HubView hub = context.hub();
        Optional<HubObject> stored = hub.get(key());
        if (!hub.hasSynced() || (stored.isPresent() && !hub.hasListed(object.kind()))) {
            return new HubWrite.Wait();
        }
        HubObject source =
                hub.get(object).filter(each -> each.uid().equals(objectUid)).orElse(null);
        BindingPolicy policy = source == null ? null : policyOf(source, context).orElse(null);
        SelectionCandidate candidate =
                source == null ? null : hub.candidate(source).orElse(null);
        if (policy == null || candidate == null) {
            boolean isObsolete = stored.isPresent() && !stored.get().isDeleting();
            return isObsolete ? new HubWrite.Delete(stored.get(), List.of()) : new HubWrite.None();
        }
        if (stored.isEmpty() && policy.selects(candidate) != MatchResult.YES) { // An unknown match creates nothing.
            return new HubWrite.None();
        }
        if (!candidate.object().hasContent() && policy.selects(candidate) == MatchResult.YES) {
            return new HubWrite.Wait(); // A collector may read any field of the object.
        }
        Optional<List<CopyReport>> reports = context.decision(policy) instanceof PlacementDecision.Waiting
                ? Optional.empty()
                : context.reports(this, policy, candidate.object());
        if (reports.isEmpty()) {
            return new HubWrite.Wait();
        }
        ObjectKey reportSpace = ObjectKey.ofNamespace(KubeStellarKinds.REPORTS);
        if (!object.isNamespaced() && hub.get(reportSpace).isEmpty()) {
            ObjectNode namespace = GeneratedObjects.blank(reportSpace).put("apiVersion", "v1");
            return new HubWrite.Create(reportSpace, CanonicalJson.of(namespace), List.of(policy.key()));
        }
        ObjectNode wanted = metadataOnly(candidate, policy);
        ObjectNode obj = celView(candidate.object());
        List<Row> rows =
                reports.get().stream().map(report -> row(report, context)).toList();
        long bytesLeft = GeneratedObjects.MAX_LIST_BYTES;
        long steps = 0;
        List<String> names = policy.modulation(candidate).collectors();
        for (String name : names) {
            CelCostLimiter limiter = new CelCostLimiter(System::nanoTime);
            Optional<CompiledStatusCollector> collector = collectors.usable(name, hub);
            if (collector.isPresent()) {
                ObjectNode result = collector.get().run(obj, rows, limiter);
                steps += limiter.runSteps();
                bytesLeft -= Json.itemSize(result);
                ObjectNode entry = bytesLeft < 0 ? CollectorTable.ofError(name, List.of(), OMITTED) : result;
                wanted.withArrayProperty("results").add(entry);
            }
        }
        collectors.recordCost(names, steps, hub);
        return GeneratedObjects.createOrPatch(wanted, stored, policy.key(), "/results", "/metadata/labels");
    }

    private Optional<BindingPolicy> policyOf(HubObject source, DialectContext context) {
        HubView hub = context.hub();
        return BindingPolicy.among(context.policiesOf(object))
                .filter(policy -> hub.get(policy.key()).map(HubObject::uid).equals(Optional.of(policyUid)))
                .filter(policy -> !collectors(policy, source, hub).isEmpty())
                .findFirst();
    }

    private ObjectNode metadataOnly(SelectionCandidate candidate, BindingPolicy policy) {
        ObjectNode result = GeneratedObjects.blank(key());
        result.withArray("/metadata/ownerReferences").add(GeneratedObjects.ownerReference(candidate.object()));
        Map.of(
                        "api-group", object.kind().group(),
                        "resource", candidate.resource().plural(),
                        "namespace", object.namespace(),
                        "name", object.name(),
                        "binding-policy", policy.key().name())
                .forEach((label, value) -> {
                    if (LabelSyntax.isValue(value)) {
                        result.withObject("/metadata/labels").put(LABEL + label, value);
                    }
                });
        return result;
    }

    /** The object as CEL sees it. A Secret's values are removed, since readers of a CombinedStatus may not see them. */
    private static ObjectNode celView(HubObject object) {
        ObjectNode obj = object.content().tree();
        ObjectNode metadata = obj.withObjectProperty("metadata").put("resourceVersion", object.resourceVersion());
        metadata.remove("managedFields");
        if (object.generation() > 0) {
            metadata.put("generation", object.generation());
        }
        if (object.key().is(Kind.SECRET)) {
            obj.remove("data");
            Json.remove(obj, "/metadata/annotations", Ownership.LAST_APPLIED);
        }
        return obj;
    }

    /** An edge that is unreachable or out of date has an empty status, so that it never looks ready. */
    private static Row row(CopyReport report, DialectContext context) {
        return report.isCurrent()
                ? new Row(report.edge(), report.statusDigest().status(), context.statusTime(report.copy()))
                : new Row(report.edge(), CanonicalJson.EMPTY, Optional.empty());
    }
}
