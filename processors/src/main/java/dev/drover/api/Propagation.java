package dev.drover.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Catalog;
import dev.drover.model.Choice;
import dev.drover.model.Document;
import dev.drover.model.Edge;
import dev.drover.model.Fleet;
import dev.drover.model.HelmRelease;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.LabelSelector;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Objection;
import dev.drover.model.Policy;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Removal;
import dev.drover.model.Resource;
import dev.drover.model.Rollout;
import dev.drover.model.Site;
import dev.drover.model.Subject;
import dev.drover.model.Terms;
import dev.drover.model.Text;
import dev.drover.model.Tolerance;
import dev.drover.placement.Dependencies;
import dev.drover.placement.EdgeChooser;
import dev.drover.placement.Exclusions;
import dev.drover.placement.Quota;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Propagation, as behaviour. */
record Propagation(
        ObjectKey key,
        Quota quota,
        Tolerance tolerance,
        List<Rule> rules,
        List<Rule> exceptions,
        List<Misspelling> misspellings,
        boolean sendsDependencies,
        Terms terms,
        boolean divides,
        List<Variation> overrides,
        List<ObjectKey> after,
        Optional<Rollout> rollout)
        implements Policy {
    private static final Duration FAILOVER = Duration.ofMinutes(5);

    static Propagation of(HubObject object) {
        JsonNode content = object.content().tree();
        JsonNode spec = content.path("spec");
        JsonNode clusters = spec.path("clusters");
        return new Propagation(
                object.key(),
                new Quota(
                        LabelSelector.of(clusters.path("selector")),
                        Optional.of(clusters.path("count"))
                                .filter(JsonNode::isNumber)
                                .map(JsonNode::asInt),
                        clusters.path("spreadBy").asText(),
                        Amounts.duration(clusters.path("failoverAfter"), FAILOVER)),
                Amounts.tolerance(clusters.path("tolerateUnreachable")),
                spec.path("objects").valueStream().map(Rule::of).toList(),
                spec.path("except").valueStream().map(Rule::of).toList(),
                List.of(),
                spec.path("dependencies").asBoolean(),
                new Terms(
                        spec.path("onConflict").asText().equals("Adopt"),
                        Removal.parse(spec.path("onRemoval").asText(Removal.DELETE.word())),
                        spec.path("createOnly").asBoolean(),
                        spec.path("suspend").asBoolean(),
                        Json.strings(spec.path("edgeOwned")),
                        spec.path("unknownFields").asText().equals("Warn")),
                spec.path("replicas").asText().equals("Divide"),
                LastAppliedOverrides.of(content)
                        .valueStream()
                        .map(Variation::of)
                        .toList(),
                Json.strings(spec.path("after")).stream()
                        .map(name -> new ObjectKey(object.key().kind(), "", name))
                        .toList(),
                Optional.of(spec.path("rollout")).filter(JsonNode::isObject).map(Propagation::rolloutOf));
    }

    private static Rollout rolloutOf(JsonNode rollout) {
        JsonNode most = rollout.path("maxInFlight");
        return new Rollout(
                rollout.path("waves").valueStream().map(LabelSelector::of).toList(),
                most.isNumber() ? OptionalInt.of(most.asInt()) : OptionalInt.empty(),
                Amounts.duration(rollout.path("soak"), Duration.ZERO));
    }

    @Override
    public Policy checkedAgainst(Catalog hubKinds) {
        List<Misspelling> found = exceptions.stream()
                .flatMap(rule -> Misspelling.in(rule, hubKinds))
                .toList();
        return new Propagation(
                key,
                quota,
                tolerance,
                rules,
                exceptions,
                found,
                sendsDependencies,
                terms,
                divides,
                overrides,
                after,
                rollout);
    }

    @Override
    public Optional<String> mistake() {
        return misspellings.isEmpty()
                ? Optional.empty()
                : Optional.of(Text.oneLine(misspellings.stream()
                        .map(Misspelling::message)
                        .distinct()
                        .collect(Collectors.joining("; "))));
    }

    @Override
    public Optional<Problem> causeOfDoubt() {
        return mistake()
                .map(cause ->
                        new Problem(Reason.KIND_MISSING, cause + "; such objects are neither sent nor withdrawn"));
    }

    @Override
    public Match selects(Subject subject) {
        Match match = Match.NO;
        for (Rule rule : rules) {
            match = match.or(subject.isGuarded() && !rule.isOutright() ? Match.NO : rule.test(subject));
        }
        return match == Match.NO ? match : match.and(excepts(subject).not());
    }

    @Override
    public Match excepts(Subject subject) {
        Stream<Match> asMeant = misspellings.stream()
                .map(each -> each.corrected().testAsException(subject).and(Match.UNKNOWN));
        return Stream.concat(exceptions.stream().map(rule -> rule.testAsException(subject)), asMeant)
                .reduce(Match.NO, Match::or);
    }

    @Override
    public boolean matchesRule(Subject subject) {
        return rules.stream().anyMatch(rule -> rule.test(subject) == Match.YES) && excepts(subject) == Match.NO;
    }

    @Override
    public boolean mightSelect(Resource resource) {
        return rules.stream().anyMatch(rule -> rule.admits(resource))
                && exceptions.stream().noneMatch(rule -> rule.matchesAll(resource));
    }

    @Override
    public boolean mightSelect(Resource resource, ObjectKey object) {
        boolean mayBeNeeded = sendsDependencies && Dependencies.canBeNeeded(object.kind());
        return rules.stream()
                .anyMatch(rule -> (rule.admits(resource) && rule.admits(object))
                        || (mayBeNeeded && (!object.isNamespaced() || rule.admitsNamespace(object.namespace()))));
    }

    @Override
    public Optional<List<Document>> changes(Subject subject, Optional<Site> site) {
        List<Document> changes = new ArrayList<>();
        for (Variation override : overrides) {
            Match match = site.map(each -> override.test(subject, each.edge())).orElse(Match.UNKNOWN);
            if (match == Match.UNKNOWN) {
                return Optional.empty();
            }
            if (match == Match.YES) {
                override.changeFor(subject.object(), site.orElseThrow(), changes)
                        .ifPresent(changes::add);
            }
        }
        return Optional.of(changes);
    }

    @Override
    public List<HelmRelease> helmReleases() {
        return Stream.of(rules.stream(), exceptions.stream(), overrides.stream().map(Variation::objects))
                .flatMap(each -> each)
                .flatMap(rule -> rule.release().stream())
                .toList();
    }

    @Override
    public Choice choose(Fleet fleet) {
        Choice choice = EdgeChooser.choose(fleet, quota, key.name());
        return divides && choice instanceof Choice.Chosen
                ? new Choice.Chosen(
                        choice.edges(),
                        fleet.edges().stream()
                                .filter(edge -> choice.edges().contains(edge.name()))
                                .collect(Collectors.toMap(Edge::name, Edge::weight)))
                : choice;
    }

    @Override
    public boolean mightChoose(Edge edge) {
        return quota.selector().apply(edge) != Match.NO;
    }

    @Override
    public boolean supportsWait() {
        return true;
    }

    @Override
    public Optional<String> warning(Catalog hubKinds) {
        List<String> unknown = exceptions.stream()
                .flatMap(rule -> rule.unknownKinds(hubKinds))
                .filter(word -> misspellings.stream().map(Misspelling::written).noneMatch(word::equals))
                .distinct()
                .toList();
        return unknown.isEmpty()
                ? Optional.empty()
                : Optional.of("except names " + Text.few(unknown)
                        + ", but the hub serves no such kind, so that name leaves nothing out");
    }

    @Override
    public Objection objection(Subject subject) {
        for (int index = 0; index < exceptions.size(); index++) {
            if (exceptions.get(index).testAsException(subject) == Match.YES) {
                return new Objection("except[" + index + "]", "the object matches this exception");
            }
        }
        List<String> fields = IntStream.range(0, rules.size())
                .mapToObj(index -> "objects[" + index + "]"
                        + rules.get(index)
                                .mismatch(subject)
                                .map(field -> "." + field)
                                .orElse(""))
                .toList();
        if (rules.stream().anyMatch(rule -> rule.lacksOnlyHelmRecord(subject))) {
            return new Objection(
                    Text.few(fields), "it is outside the release's namespace, and Helm's record does not list it");
        }
        boolean isOnlyGuarded =
                rules.stream().anyMatch(rule -> rule.mismatch(subject).isEmpty());
        return new Objection(Text.few(fields), isOnlyGuarded ? Exclusions.GUARD : "no rule matches the object");
    }

    @Override
    public Objection objection(Fleet fleet, Edge edge) {
        return EdgeChooser.objection(fleet, quota, edge);
    }
}
