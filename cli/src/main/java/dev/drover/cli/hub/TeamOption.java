package dev.drover.cli.hub;

import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.LabelSyntax;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiResponse;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * The {@code -n} flag of the commands that know both kinds of policy. A command is about a team if the flag is on the
 * command line, or if the account may not read Propagations. The flag's variable only replaces the context's namespace,
 * since a script may have set it for {@code plan} or {@code explain}.
 */
public final class TeamOption {
    public static final String ADMIN_POLICIES = "propagations";
    public static final String TEAM_POLICIES = "teampropagations";

    private static final String FLAG = "--namespace";
    private static final String ONE_ITEM = "?limit=1";

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = {"-n", FLAG},
            paramLabel = "NS",
            description = "A team's namespace, to mean its TeamPropagations. Default for an account that may not read"
                    + " Propagations: the context's.")
    private @Nullable String namespace;

    /** The namespace that the flag names on the command line. */
    public Optional<String> typed(BlockingKubeClient hub) {
        return command.commandLine().getParseResult().hasMatchedOption(FLAG)
                ? Optional.of(NameValidator.requireNamespace(hub.namespace(namespace)))
                : Optional.empty();
    }

    /** The namespace to read for an account that may not list Propagations. Empty for any other account. */
    public Optional<String> ofRestrictedAccount(BlockingKubeClient hub) {
        return ofRestrictedAccount(hub, namespace);
    }

    /** The same for a command whose {@code -n} has another meaning too. */
    public static Optional<String> ofRestrictedAccount(BlockingKubeClient hub, @Nullable String given) {
        return refusal(hub, listPath(ADMIN_POLICIES, "")).map(refused -> fallback(hub, given, refused));
    }

    /** The policy that a name on the command line means. NAMESPACE/NAME always means a TeamPropagation. */
    public ObjectKey policy(BlockingKubeClient hub, String text) {
        int slash = text.indexOf('/');
        String name = text.substring(slash + 1);
        if (!LabelSyntax.isDomain(name) || (slash >= 0 && !NameValidator.isNamespace(text.substring(0, slash)))) {
            throw new DroverException("'" + text + "' cannot name a Propagation or a TeamPropagation;"
                    + " `drover status` lists the hub's");
        }
        Optional<String> team = slash < 0 ? typed(hub) : Optional.of(text.substring(0, slash));
        if (typed(hub).isPresent() && !typed(hub).equals(team)) {
            throw new DroverException("'" + text + "' is not in the namespace that -n names; leave one of them out");
        }
        ObjectKey admins = new ObjectKey(Kind.PROPAGATION, "", name);
        // `rollout` needs only the right to get a Propagation, and `wait` only the right to list them.
        return team.or(() -> refusal(hub, PolicyNames.path(admins)).flatMap(any -> ofRestrictedAccount(hub)))
                .map(each -> new ObjectKey(Kind.TEAM_PROPAGATION, each, name))
                .orElse(admins);
    }

    /** No grant covers {@code default}, so an account that ends up there has named no team, or belongs to none. */
    private static String fallback(BlockingKubeClient hub, @Nullable String given, ApiResponse refused) {
        String team = NameValidator.requireNamespace(hub.namespace(given));
        if (team.equals("default")
                && refusal(hub, listPath(TEAM_POLICIES, team)).isPresent()) {
            throw new DroverException(hub.failure(refused).getMessage() + ", or name your team's namespace with -n");
        }
        return team;
    }

    private static String listPath(String plural, String inNamespace) {
        return ApiPaths.collection(BlockingKubeClient.API, plural, inNamespace) + ONE_ITEM;
    }

    /** The response, if the hub forbids a read. Throws if the hub gives no answer about it. */
    private static Optional<ApiResponse> refusal(BlockingKubeClient hub, String path) {
        ApiResponse response = hub.get(path);
        if (response.code() == 403) {
            return Optional.of(response);
        }
        if (!response.isNotFound()) {
            hub.require(response);
        }
        return Optional.empty();
    }
}
