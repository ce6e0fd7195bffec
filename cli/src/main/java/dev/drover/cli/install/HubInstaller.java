package dev.drover.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.pull.format.MailboxNames;
import dev.drover.sandbox.ConditionWaiter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Applies Drover's Namespace, CRDs and roles to the hub, and waits until the CRDs are served. */
public record HubInstaller(BlockingKubeClient hub) {
    private static final List<String> PLURALS = List.of("edgeclusters", "propagations");

    /** The CRD that approvals and undo need. */
    public static final String ROLLOUT_REQUESTS = "rolloutrequests";

    private static final List<ApiResource> PULL_KINDS = List.of(MailboxNames.INDEXES, MailboxNames.WORKS);
    private static final String AGENT_ROLE = "agent/hub-role.yaml";
    private static final List<String> TEAM_PLURALS = List.of("edgegrants", "teampropagations");
    private static final String TEAM_ROLES = "roles/teams.yaml";
    private static final String GATEWAY_ROLE = "roles/gateway.yaml";

    /** No object has this version, so an apply that names it can only create. */
    private static final String NO_VERSION = "1";

    private static final int MAX_ATTEMPTS = 10;
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    /** What an optional part adds to the printed list of installed objects, and a line to print after that list. */
    private record PartOutcome(String installed, Optional<String> remark) {}

    public void install(Terminal terminal) {
        ObjectNode namespace = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        namespace.putObject("metadata").put("name", Ownership.SYSTEM_NAMESPACE);
        apply(namespace);
        PLURALS.forEach(plural -> apply(BundledManifests.definition(plural)));
        ApiResponse requests = send(BundledManifests.definition(ROLLOUT_REQUESTS));
        // An account that was granted only what the last release needed must still be able to upgrade.
        boolean hasRequests = requests.code() != 403;
        if (hasRequests) {
            require(requests);
            awaitServed(BlockingKubeClient.API, ROLLOUT_REQUESTS);
        }
        PartOutcome pull = installPullMode();
        PartOutcome teams = installTeams();
        Optional<String> gatewayRemark = installGatewayRole();
        PLURALS.forEach(plural -> awaitServed(BlockingKubeClient.API, plural));
        terminal.line("Installed EdgeCluster, Propagation" + (hasRequests ? ", RolloutRequest" : "") + pull.installed()
                + teams.installed() + " and " + Ownership.SYSTEM_NAMESPACE + " on " + hub.address());
        if (!hasRequests) {
            terminal.line("Left out RolloutRequest, which this account may not install: " + requests.message());
        }
        pull.remark().ifPresent(terminal::line);
        teams.remark().ifPresent(terminal::line);
        gatewayRemark.ifPresent(terminal::line);
    }

    /** Lets every account read the gateway's address. Returns a line to print if this account may not grant that. */
    private Optional<String> installGatewayRole() {
        for (JsonNode object : BundledManifests.read(GATEWAY_ROLE)) {
            ApiResponse response = send(object);
            if (response.code() == 403) {
                return Optional.of("Left out the Role that shows every account the gateway's address, which this"
                        + " account may not install: " + response.message());
            }
            require(response);
        }
        return Optional.empty();
    }

    /** Installs what only teams need: two CRDs, and the ClusterRoles that open a namespace's policies to its team. */
    private PartOutcome installTeams() {
        List<JsonNode> objects = new ArrayList<>();
        TEAM_PLURALS.forEach(plural -> objects.add(BundledManifests.definition(plural)));
        objects.addAll(BundledManifests.read(TEAM_ROLES));
        for (JsonNode object : objects) {
            ApiResponse response = send(object);
            if (response.code() == 403) {
                // An account that was granted only what a hub without teams needs must still be able to upgrade.
                String remark = "Left out what teams need, which this account may not install: " + response.message();
                return new PartOutcome("", Optional.of(remark));
            }
            require(response);
        }
        TEAM_PLURALS.forEach(plural -> awaitServed(BlockingKubeClient.API, plural));
        return new PartOutcome(", EdgeGrant, TeamPropagation, the teams' ClusterRoles", Optional.empty());
    }

    /** Installs what only pull edges need: the two mailbox CRDs and the agents' ClusterRole. */
    private PartOutcome installPullMode() {
        ApiResponse indexes = send(BundledManifests.definition(MailboxNames.INDEXES.plural()));
        if (indexes.code() == 403) {
            // An account that was granted only what push edges need must still be able to upgrade.
            String remark = "Left out what pull edges need, which this account may not install: " + indexes.message();
            return new PartOutcome("", Optional.of(remark));
        }
        require(indexes);
        boolean isOurs = installThirdPartyCrd(BundledManifests.definition(MailboxNames.WORKS.plural()));
        apply(BundledManifests.read(AGENT_ROLE).get(0));
        PULL_KINDS.forEach(kind -> awaitServed(api(kind), kind.plural()));
        String rest = ", the ClusterRole " + MailboxNames.AGENT;
        return isOurs
                ? new PartOutcome(", MailboxIndex, ManifestWork" + rest, Optional.empty())
                : new PartOutcome(", MailboxIndex" + rest, Optional.of(leftAlone("ManifestWork")));
    }

    /** Throws unless the account may list every kind that decides where objects go. No copy is sent without them. */
    public void requireControlKinds() {
        PLURALS.forEach(hub::requireInstalled);
        TEAM_PLURALS.forEach(hub::requireInstalled);
    }

    public void requirePullMode() {
        String role = BundledManifests.path(BundledManifests.read(AGENT_ROLE).get(0));
        if (!PULL_KINDS.stream().allMatch(kind -> isServed(api(kind), kind.plural()))
                || hub.get(role).isNotFound()
                || hub.get(ApiPaths.namespace(Ownership.SYSTEM_NAMESPACE)).isNotFound()) {
            throw new DroverException(
                    "the hub at " + hub.address() + " lacks what pull edges need; run `drover install`");
        }
    }

    private static String api(ApiResource resource) {
        return resource.kind().apiVersion(resource.preferredVersion());
    }

    /** Applies the object, and returns whether that created it. */
    boolean apply(JsonNode object) {
        ApiResponse response = send(object);
        require(response);
        return response.code() == 201;
    }

    /** Creates the object unless it exists. This is an apply, since RBAC cannot limit a create by name. */
    void create(JsonNode object) {
        ObjectNode first = object.deepCopy();
        first.withObjectProperty("metadata").put("resourceVersion", NO_VERSION);
        ApiResponse response = send(first);
        if (!response.isConflict()) {
            require(response);
        }
    }

    /** The line to print for a CRD that was left alone. */
    static String leftAlone(String kind) {
        return "Left the " + kind + " CRD as it is, since something else manages it";
    }

    /** Applies another project's CRD, conditional on the version read. Returns false if something else manages it. */
    boolean installThirdPartyCrd(JsonNode definition) {
        ObjectNode wanted = definition.deepCopy();
        for (int attempt = 1; ; attempt++) {
            Optional<ObjectNode> found = hub.find(BundledManifests.path(wanted));
            if (found.isPresent() && !isOurs(found.get())) {
                return false;
            }
            String version = found.map(
                            crd -> crd.at("/metadata/resourceVersion").asText())
                    .orElse(NO_VERSION);
            wanted.withObjectProperty("metadata").put("resourceVersion", version);
            ApiResponse response = send(wanted);
            if (!response.isConflict() || attempt == MAX_ATTEMPTS) {
                require(response);
                return true;
            }
        }
    }

    /** Whoever replaces the schema becomes its field manager, even if Drover's label stays. */
    private static boolean isOurs(JsonNode definition) {
        return !Ownership.label(definition, Ownership.INSTALLED).isEmpty()
                && definition
                        .at("/metadata/managedFields")
                        .valueStream()
                        .filter(entry -> entry.path("manager").asText().equals(Ownership.MANAGER))
                        .anyMatch(entry -> entry.at("/fieldsV1/f:spec").has("f:versions"));
    }

    private ApiResponse send(JsonNode object) {
        return hub.send(ApiRequest.apply(BundledManifests.path(object), object));
    }

    private void require(ApiResponse applied) {
        JsonNode object = hub.require(applied);
        if (object.path("metadata").has("deletionTimestamp")) {
            throw new DroverException(object.path("kind").asText() + " "
                    + object.at("/metadata/name").asText() + " is being deleted; install again when it is gone");
        }
    }

    void awaitServed(String api, String plural) {
        if (!ConditionWaiter.until(TIMEOUT, () -> isServed(api, plural))) {
            throw new DroverException("the hub does not serve " + plural + " in " + api + "; `kubectl describe crd "
                    + plural + "." + api.substring(0, api.indexOf('/')) + "` says why");
        }
    }

    /** Discovery is the last to learn of a kind, and kubectl cannot use one before that. */
    private boolean isServed(String api, String plural) {
        return hub.find("/apis/" + api)
                .filter(group -> group.findValuesAsText("name").contains(plural))
                .isPresent();
    }
}
