package dev.drover.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.kube.auth.ClientCertificate;
import dev.drover.kube.auth.FileReloader;
import dev.drover.kube.auth.RefreshingToken;
import dev.drover.kube.auth.RefreshingToken.Credential;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.auth.TokenRefreshExecutor;
import dev.drover.kube.config.Kubeconfig.Entry;
import io.fabric8.kubernetes.api.model.AuthProviderConfig;
import io.fabric8.kubernetes.client.Config;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Loads the hub's kubeconfig from where kubectl would, except that there is no default host. This kubeconfig is the
 * operator's own, so it may refer to files and run credential plugins.
 */
public final class HubKubeconfig {
    private static final Path SERVICE_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    private HubKubeconfig() {}

    /** Tries {@code file}, then the files in KUBECONFIG or else ~/.kube/config, then the pod's own cluster. */
    public static Config load(Optional<Path> file, Optional<String> context, Map<String, String> env) {
        return load(file, context, env, SERVICE_ACCOUNT);
    }

    static Config load(Optional<Path> file, Optional<String> context, Map<String, String> env, Path serviceAccount) {
        return settings(choose(file, context, env, serviceAccount), env);
    }

    /** A kubeconfig with the user of the hub's, for another server. It refers to the same files and plugin. */
    public static ObjectNode forServer(
            Optional<Path> file, Optional<String> context, Map<String, String> env, String name, ObjectNode cluster) {
        return KubeconfigExport.of(choose(file, context, env, SERVICE_ACCOUNT), name, cluster);
    }

    private static Kubeconfig choose(
            Optional<Path> file, Optional<String> context, Map<String, String> env, Path serviceAccount) {
        List<Path> paths = file.map(List::of).orElseGet(() -> defaultPaths(env));
        List<Path> files = paths.stream()
                .filter(path -> file.isPresent() || Files.exists(path))
                .toList();
        if (!files.isEmpty()) {
            List<Entry> documents = files.stream().map(Entry::read).toList();
            return Kubeconfig.choose("the kubeconfig " + names(files), documents, context);
        }
        // A context or a KUBECONFIG names a particular cluster, and the pod's own cluster may be a different one.
        if (context.isEmpty() && value(env, "KUBECONFIG").isEmpty() && isInPod(env, serviceAccount)) {
            return inClusterConfig(env, serviceAccount);
        }
        throw new DroverException("no kubeconfig for the hub" + (paths.isEmpty() ? "" : " at " + names(paths))
                + "; pass --kubeconfig FILE or set KUBECONFIG, or start a local hub with `drover sandbox up`");
    }

    /** Loads an agent's edge from the file, or else uses the pod's own cluster. KUBECONFIG names the hub. */
    public static Config ofEdge(Optional<Path> file, Optional<String> context, Map<String, String> env) {
        if (file.isPresent()) {
            return load(file, context, env);
        }
        if (context.isPresent() || !isInPod(env, SERVICE_ACCOUNT)) {
            throw new DroverException(
                    "no kubeconfig for the edge; pass --edge-kubeconfig FILE, or run the agent in a pod there");
        }
        return settings(inClusterConfig(env, SERVICE_ACCOUNT), env);
    }

    private static boolean isInPod(Map<String, String> env, Path serviceAccount) {
        return !value(env, "KUBERNETES_SERVICE_HOST").isEmpty() && Files.exists(serviceAccount);
    }

    private static List<Path> defaultPaths(Map<String, String> env) {
        if (!value(env, "KUBECONFIG").isEmpty()) {
            return Arrays.stream(value(env, "KUBECONFIG").split(File.pathSeparator))
                    .filter(each -> !each.isEmpty())
                    .map(Path::of)
                    .distinct()
                    .toList();
        }
        return value(env, "HOME").isEmpty() ? List.of() : List.of(Path.of(value(env, "HOME"), ".kube", "config"));
    }

    private static Kubeconfig inClusterConfig(Map<String, String> env, Path serviceAccount) {
        String host = value(env, "KUBERNETES_SERVICE_HOST");
        String address = (host.contains(":") ? "[" + host + "]" : host) + ":" + value(env, "KUBERNETES_SERVICE_PORT");
        ObjectNode cluster = Json.object();
        cluster.put("server", "https://" + address).put("certificate-authority", "ca.crt");
        JsonNode user = Json.object().put("tokenFile", "token");
        Path origin = serviceAccount.resolve("token");
        return new Kubeconfig("the pod's service account", new Entry(cluster, origin), new Entry(user, origin));
    }

    private static Config settings(Kubeconfig chosen, Map<String, String> env) {
        RestConfig config = KubeconfigSettings.of(chosen.inlined());
        config.environment = env;
        if (!chosen.namespace().isEmpty()) {
            config.setNamespace(chosen.namespace());
        }
        if (!config.server().isEncrypted()) {
            return config;
        }
        followRotation(chosen, config);
        Entry user = chosen.user();
        boolean hasOwnLogin = user.has("token") || user.has("username") || config.getClientKeyData() != null;
        if (user.has("tokenFile")) {
            // The kubelet replaces a service account's token about once an hour.
            Supplier<Credential> file = () -> Credential.unlimited(
                    KubeconfigSettings.token(new String(user.content("tokenFile"), UTF_8), chosen.displayName()));
            config.setOauthTokenProvider(
                    RefreshingToken.startingWith(file.get(), "the token file of " + chosen.displayName(), file));
        } else if (user.has("exec") && !hasOwnLogin) {
            new KubeconfigPlugin(chosen, env).authenticate(config);
        } else if (user.has("auth-provider")) {
            useProvider(chosen, config);
        }
        return config;
    }

    private static void followRotation(Kubeconfig chosen, RestConfig config) {
        Entry user = chosen.user();
        if (chosen.cluster().isInFile("certificate-authority")) {
            config.authorityFile = reloaded(() ->
                    KubeconfigSettings.authorities(chosen, chosen.cluster().content("certificate-authority")));
        }
        if (user.isInFile("client-certificate") && user.isInFile("client-key")) {
            config.certificateFiles = reloaded(() -> ClientCertificate.parse(
                    user.content("client-certificate"), user.content("client-key"), chosen.displayName()));
        }
    }

    private static <T> Optional<Supplier<T>> reloaded(Supplier<T> read) {
        return Optional.of(new FileReloader<>(read, System::nanoTime, TokenRefreshExecutor::spawn));
    }

    private static void useProvider(Kubeconfig chosen, RestConfig config) {
        Entry provider = chosen.user().child("auth-provider");
        if (!provider.fields().path("name").asText().equals("oidc")) {
            throw new DroverException(
                    chosen.displayName() + " uses an auth-provider other than oidc; use its exec plugin instead");
        }
        Map<String, String> values = new HashMap<>();
        Entry issuer = provider.child("config");
        issuer.fields().forEachEntry((key, value) -> values.put(key, value.asText()));
        if (issuer.isInFile("idp-certificate-authority")) {
            byte[] authority = issuer.content("idp-certificate-authority");
            values.put(OidcLogin.AUTHORITY, Base64.getEncoder().encodeToString(authority));
        }
        config.setAuthProvider(new AuthProviderConfig(values, "oidc"));
        OidcLogin login = new OidcLogin(config, chosen.displayName());
        config.setOauthTokenProvider(
                RefreshingToken.startingWith(login.get(), "the login of " + chosen.displayName(), login));
    }

    private static String value(Map<String, String> env, String name) {
        return env.getOrDefault(name, "");
    }

    private static String names(List<Path> files) {
        return files.stream().map(Path::toString).collect(joining(File.pathSeparator));
    }
}
