package dev.drover.spi;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.spi.DialectKind.Role;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The dialects that Drover serves on a hub, and those of their kinds that the hub had at startup. Immutable. */
public final class DialectSet {
    private record Served(Dialect dialect, Role role) {}

    private final List<Dialect> known;
    private final List<Dialect> all;
    private final Map<Kind, Served> kinds = new LinkedHashMap<>();
    private final List<Kind> reportingKinds;
    private final List<Kind> controlKinds;

    /** Serves each of the given dialects, with all its kinds. */
    public DialectSet(List<Dialect> all) {
        this(all, all, kind -> true);
    }

    private DialectSet(List<Dialect> known, List<Dialect> served, Predicate<DialectKind> isPresent) {
        this.known = List.copyOf(known);
        // Drover's own dialect renders last, so that a Propagation's overrides win.
        this.all = served.stream().sorted(comparing(DialectSet::isBuiltIn)).toList();
        all.forEach(dialect -> dialect.kinds().stream()
                .filter(each -> isBuiltIn(dialect) || isPresent.test(each))
                .forEach(each -> kinds.put(each.kind(), new Served(dialect, each.role()))));
        this.reportingKinds = kindsAndEdgeCluster(role -> role == Role.POLICY);
        this.controlKinds = kindsAndEdgeCluster(role -> role != Role.INFORMATIONAL);
    }

    private List<Kind> kindsAndEdgeCluster(Predicate<Role> test) {
        Map<Kind, Served> found = new LinkedHashMap<>(kinds);
        found.values().removeIf(served -> !test.test(served.role()));
        return Stream.concat(found.keySet().stream(), Stream.of(Kind.EDGE)).toList();
    }

    /** Loads all dialects, and serves only those that need no installation. */
    public static DialectSet builtIn() {
        Stream<ServiceLoader.Provider<Dialect>> providers = ServiceLoader.load(Dialect.class).stream();
        List<Dialect> known = providers.map(ServiceLoader.Provider::get).toList();
        List<Dialect> served = known.stream().filter(DialectSet::isBuiltIn).toList();
        return new DialectSet(known, served, kind -> true);
    }

    /** The dialects that {@code drover install --dialect} can add. Each call makes new instances. */
    public static List<Dialect> optional() {
        return builtIn().knownOptional().toList();
    }

    private Stream<Dialect> knownOptional() {
        return known.stream().filter(OptionalDialect.class::isInstance);
    }

    private static boolean isBuiltIn(Dialect dialect) {
        return !(dialect instanceof OptionalDialect);
    }

    /** The served dialects that implement an optional interface. */
    public <T> Stream<T> implementing(Class<T> type) {
        return all.stream().filter(type::isInstance).map(type::cast);
    }

    /** The name of a policy as users see it, whether or not its dialect is served. */
    public String nameOf(ObjectKey policy) {
        return knownDialectOf(policy.kind()).map(each -> each.nameOf(policy)).orElseGet(policy::name);
    }

    /** Gives a policy's status the meaning that a Propagation's has, whether or not its dialect is served. */
    public JsonNode translate(Kind kind, JsonNode status) {
        Dialect dialect = knownDialectOf(kind).orElse(null);
        return dialect instanceof DialectHooks.StatusTranslation hook ? hook.translate(status) : status;
    }

    private Optional<Dialect> knownDialectOf(Kind policies) {
        return known.stream()
                .filter(dialect -> policyKinds(dialect).map(DialectKind::kind).anyMatch(policies::equals))
                .findFirst();
    }

    /** The keys of the optional dialects' CRDs, which tell which dialects a hub has. */
    public List<ObjectKey> crdKeys() {
        Stream<DialectKind> optionalKinds = knownOptional().flatMap(each -> each.kinds().stream());
        return optionalKinds.map(DialectKind::crdKey).toList();
    }

    /**
     * The dialects to serve on a hub with these CRDs. The upstream project's CRDs enable no dialect, since its own
     * controllers may be running there. A dialect that was served before stays served: otherwise the loss of a label
     * would withdraw all its copies, and the loss of its CRDs would leave its markers behind.
     */
    public DialectSet forHub(Function<ObjectKey, Optional<HubObject>> definitions, Set<String> servedBefore) {
        Function<DialectKind, Optional<HubObject>> established =
                kind -> definitions.apply(kind.crdKey()).filter(DialectSet::isEstablished);
        List<Dialect> served = known.stream()
                .filter(dialect -> isBuiltIn(dialect)
                        || servedBefore.contains(dialect.name())
                        || policyKinds(dialect)
                                .flatMap(kind -> established.apply(kind).stream())
                                .anyMatch(definition -> definition.labels().containsKey(Ownership.INSTALLED)))
                .toList();
        return new DialectSet(known, served, kind -> established.apply(kind).isPresent());
    }

    private static Stream<DialectKind> policyKinds(Dialect dialect) {
        return dialect.kinds().stream().filter(kind -> kind.role() == Role.POLICY);
    }

    private static boolean isEstablished(HubObject definition) {
        for (JsonNode condition : definition.status().tree().path("conditions")) {
            if (condition.path("type").asText().equals("Established")) {
                return condition.path("status").asText().equals("True");
            }
        }
        return false;
    }

    /** The keys of the CRDs of the policy kinds that are known and not served. */
    public List<ObjectKey> unservedPolicies() {
        return known.stream()
                .flatMap(DialectSet::policyKinds)
                .filter(each -> !kinds.containsKey(each.kind()))
                .map(DialectKind::crdKey)
                .toList();
    }

    /** Whether a hub with these CRDs needs another set of dialects or kinds. */
    public boolean isOutdatedBy(Function<ObjectKey, Optional<HubObject>> definitions) {
        return !forHub(definitions, Set.copyOf(names())).kinds.keySet().equals(kinds.keySet());
    }

    /** Whether a hub with these CRDs has a policy kind that is not served. Only policy kinds' CRDs are needed. */
    public boolean missesPoliciesOf(Function<ObjectKey, Optional<HubObject>> definitions) {
        return !reportingKinds.containsAll(forHub(definitions, Set.copyOf(names())).reportingKinds);
    }

    /** The dialects that are still served, though the hub has lost all their policy kinds. */
    public List<OptionalDialect> retiring() {
        return implementing(OptionalDialect.class)
                .filter(dialect -> policyKinds(dialect).noneMatch(each -> owns(each.kind())))
                .toList();
    }

    /** The served dialects, in the order in which they render a copy. */
    public List<Dialect> all() {
        return all;
    }

    /** The names of the served optional dialects. */
    public List<String> names() {
        return implementing(OptionalDialect.class).map(Dialect::name).toList();
    }

    /** The dialect whose policies are of this kind. */
    public Optional<Dialect> of(Kind kind) {
        Served served = kinds.get(kind);
        return served != null && served.role() == Role.POLICY ? Optional.of(served.dialect()) : Optional.empty();
    }

    /** The kinds whose status reports on the fleet: every policy kind, and EdgeCluster. */
    public List<Kind> reportingKinds() {
        return reportingKinds;
    }

    /** The kinds that decide where objects go, and in what form. No copy is withdrawn until all have synced. */
    public List<Kind> controlKinds() {
        return controlKinds;
    }

    /** Whether every copy must be requeued when this kind has synced, since any may have waited for it. */
    public boolean affectsAllCopies(Kind kind) {
        return controlKinds.contains(kind)
                || implementing(DialectHooks.RenderSources.class).anyMatch(each -> each.rendersFrom(kind));
    }

    public boolean owns(Kind kind) {
        return kinds.containsKey(kind);
    }

    /** Whether a kind belongs to a dialect and affects no copy. */
    public boolean isInformational(Kind kind) {
        return owns(kind) && !controlKinds.contains(kind);
    }

    public boolean excludes(HubObject object) {
        return owns(object.key().kind()) || all.stream().anyMatch(each -> each.excludes(object));
    }

    public boolean hasReturnedStatus(HubObject object) {
        return implementing(DialectHooks.StatusReturn.class).anyMatch(each -> each.hasReturnedStatus(object));
    }

    public boolean writesStatusOf(HubObject object) {
        return owns(object.key().kind())
                || implementing(DialectHooks.Upsync.class).anyMatch(each -> each.isMirror(object));
    }
}
