package dev.drover.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Amendment;
import dev.drover.model.Choice;
import dev.drover.model.Document;
import dev.drover.model.FleetState;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.LabelSyntax;
import dev.drover.model.Laned;
import dev.drover.model.Marks;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Report;
import dev.drover.model.Subject;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The CombinedStatus of one object under one policy, whether or not it should exist.
 *
 * @param object the hub object that it is about
 */
record CombinedStatus(ObjectKey object, String objectUid, String policyUid) implements Laned {
    private static final String LABEL = "status.kubestellar.io/";

    /** Those that an object should have. */
    static List<CombinedStatus> of(HubObject object, FleetState fleet) {
        return BindingPolicy.among(fleet.policiesOf(object.key()))
                .filter(policy -> !collectors(policy, object, fleet.hub()).isEmpty())
                .flatMap(policy -> fleet.hub().get(policy.key()).stream())
                .map(policy -> new CombinedStatus(object.key(), object.uid(), policy.uid()))
                .toList();
    }

    private static List<String> collectors(BindingPolicy policy, HubObject object, HubView hub) {
        return policy.utmost().collectors().isEmpty()
                ? List.of()
                : hub.subject(object)
                        .map(subject -> policy.modulation(subject).collectors())
                        .orElse(List.of());
    }

    /** What a stored one is about. Empty unless its name and its owner agree, as they do in all that Drover writes. */
    static Optional<CombinedStatus> read(HubObject stored) {
        ObjectKey key = stored.key();
        JsonNode owner = stored.content().tree().at("/metadata/ownerReferences/0");
        String uid = owner.path("uid").asText();
        Kind kind =
                Kind.of(owner.path("apiVersion").asText(), owner.path("kind").asText());
        String namespace = key.namespace().equals(Kinds.REPORTS) ? "" : key.namespace();
        return Optional.of(key.name())
                .filter(name -> name.startsWith(uid + "."))
                .map(name -> new CombinedStatus(
                        new ObjectKey(kind, namespace, owner.path("name").asText()),
                        uid,
                        name.substring(uid.length() + 1)));
    }

    /** A policy runs one at a time, so that its costly collector holds up no other policy. */
    @Override
    public String lane() {
        return policyUid;
    }

    ObjectKey key() {
        return new ObjectKey(
                Kinds.COMBINED,
                object.isNamespaced() ? object.namespace() : Kinds.REPORTS,
                objectUid + "." + policyUid);
    }

    boolean isCostly(FleetState fleet, KnownCollectors known) {
        HubView hub = fleet.hub();
        return hub.get(object)
                .flatMap(source -> policyOf(source, fleet).map(policy -> collectors(policy, source, hub)))
                .filter(names -> known.areCostly(names, hub))
                .isPresent();
    }

    /** The next write to it. */
    Amendment amend(FleetState fleet, KnownCollectors collectors) {
        HubView hub = fleet.hub();
        Optional<HubObject> stored = hub.get(key());
        if (!hub.isSettled() || (stored.isPresent() && !hub.isKnown(object.kind()))) {
            return new Amendment.Wait();
        }
        HubObject source =
                hub.get(object).filter(each -> each.uid().equals(objectUid)).orElse(null);
        BindingPolicy policy = source == null ? null : policyOf(source, fleet).orElse(null);
        Subject subject = source == null ? null : hub.subject(source).orElse(null);
        if (policy == null || subject == null) {
            return stored.filter(each -> !each.isDeleting())
                    .<Amendment>map(each -> new Amendment.Delete(each, List.of()))
                    .orElseGet(Amendment.None::new);
        }
        if (stored.isEmpty() && policy.selects(subject) != Match.YES) { // Doubt ends no pair, and begins none.
            return new Amendment.None();
        }
        Optional<List<Report>> reports = fleet.choice(policy) instanceof Choice.Waiting
                ? Optional.empty()
                : fleet.reports(this, policy, subject.object());
        if (reports.isEmpty()) {
            return new Amendment.Wait();
        }
        ObjectKey reportSpace = ObjectKey.ofNamespace(Kinds.REPORTS);
        if (!object.isNamespaced() && hub.get(reportSpace).isEmpty()) {
            ObjectNode namespace = Records.blank(reportSpace).put("apiVersion", "v1");
            return new Amendment.Create(reportSpace, Document.of(namespace), List.of(policy.key()));
        }
        ObjectNode wanted = head(subject, policy);
        ObjectNode obj = visible(subject.object());
        List<Collector.Row> rows =
                reports.get().stream().map(report -> row(report, fleet)).toList();
        long room = Records.ROOM;
        long steps = 0;
        List<String> names = policy.modulation(subject).collectors();
        for (String name : names) {
            CelMeter meter = new CelMeter(System::nanoTime);
            ObjectNode result = collectors
                    .usable(name, hub)
                    .map(each -> each.run(obj, rows, meter))
                    .orElse(null);
            steps += meter.runSteps();
            if (result != null) {
                room -= Records.sizeOf(result);
                wanted.withArrayProperty("results").add(room < 0 ? leftOut(name) : result);
            }
        }
        collectors.recordCost(names, steps, hub);
        return Records.converge(wanted, stored, policy.key(), "/results", "/metadata/labels");
    }

    private static ObjectNode leftOut(String collector) {
        CollectorTable table = new CollectorTable(collector, List.of());
        table.tableError("it is left out, since the results together would be over 1 MiB");
        return table.toJson();
    }

    private Optional<BindingPolicy> policyOf(HubObject source, FleetState fleet) {
        return BindingPolicy.among(fleet.policiesOf(object))
                .filter(policy -> fleet.hub()
                        .get(policy.key())
                        .filter(each -> each.uid().equals(policyUid))
                        .isPresent())
                .filter(policy -> !collectors(policy, source, fleet.hub()).isEmpty())
                .findFirst();
    }

    private ObjectNode head(Subject subject, BindingPolicy policy) {
        ObjectNode head = Records.blank(key());
        head.withArray("/metadata/ownerReferences").add(Records.reference(subject.object()));
        Map.of(
                        "api-group", object.kind().group(),
                        "resource", subject.resource().plural(),
                        "namespace", object.namespace(),
                        "name", object.name(),
                        "binding-policy", policy.key().name())
                .forEach((label, value) -> {
                    if (LabelSyntax.isValue(value)) {
                        head.withObject("/metadata/labels").put(LABEL + label, value);
                    }
                });
        return head;
    }

    /** The object as expressions see it. A Secret's values are not for whoever may read a CombinedStatus. */
    private static ObjectNode visible(HubObject object) {
        ObjectNode obj = object.content().tree();
        ObjectNode metadata = obj.withObjectProperty("metadata").put("resourceVersion", object.resourceVersion());
        metadata.remove("managedFields");
        if (object.generation() > 0) {
            metadata.put("generation", object.generation());
        }
        if (object.key().is(Kind.SECRET)) {
            obj.remove("data");
            Json.remove(obj, "/metadata/annotations", Marks.LAST_APPLIED);
        }
        return obj;
    }

    /** An edge that is silent or behind has an empty status, so that it never looks ready. */
    private static Collector.Row row(Report report, FleetState fleet) {
        return report.isCurrent()
                ? new Collector.Row(report.edge(), report.condition().status(), fleet.statusTime(report.copy()))
                : new Collector.Row(report.edge(), Document.EMPTY, Optional.empty());
    }
}
