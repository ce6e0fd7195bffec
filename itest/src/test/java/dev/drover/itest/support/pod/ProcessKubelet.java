package dev.drover.itest.support.pod;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.kube.ApiResponse;
import dev.drover.sandbox.Ports;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs one namespace's pods as processes: the real programs, with the arguments, variables and files that the cluster
 * has for them. Only mount paths, ports and hosts are changed.
 */
public final class ProcessKubelet implements AutoCloseable {
    private static final String ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
    private static final String AUTOMOUNT = "automountServiceAccountToken";
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\((\\w+)\\)");
    private static final Pattern PATH = Pattern.compile("(?<=^|=)/\\S*$");

    public final PodNetwork network;

    private final TestCluster host;
    private final String namespace;
    private final Map<String, Path> programs;
    private final PodVolumes volumes;
    private final List<ChildProcess> processes = new CopyOnWriteArrayList<>();

    public ProcessKubelet(TestCluster host, String namespace, Map<String, Path> programs, Path folder) {
        this.host = host;
        this.namespace = namespace;
        this.programs = programs;
        this.network = new PodNetwork(host, namespace);
        this.volumes = new PodVolumes(host, namespace, network, folder);
        // After a test run that is broken off, the servers would stay for ever.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public RunningPod start(ObjectRef workload) {
        return start(host.get(workload).required("spec").required("template"));
    }

    /** Runs the pod's init containers, which must succeed, and then starts its one container. */
    public RunningPod start(JsonNode template) {
        JsonNode pod = admit(template);
        Map<String, Path> folders = volumes.of(pod);
        for (JsonNode container : pod.path("initContainers")) {
            launch(container, folders).awaitExit().orFail();
        }
        assertThat(pod.path("containers")).hasSize(1);
        JsonNode container = pod.at("/containers/0");
        return new RunningPod(container, launch(container, folders), network);
    }

    @Override
    public void close() {
        processes.forEach(ChildProcess::kill);
    }

    /** Returns the pod's spec as an ordinary cluster's admission leaves it. */
    private JsonNode admit(JsonNode template) {
        ObjectNode pod = template.<ObjectNode>deepCopy().put("apiVersion", "v1").put("kind", "Pod");
        pod.withObjectProperty("metadata").put("generateName", "pod-");
        mountAccountToken(pod.withObjectProperty("spec"));
        String pods = new ObjectRef("v1", "Pod", namespace, "").collection();
        ApiResponse response = host.write("POST", pods + "?dryRun=All&fieldValidation=Strict", "application/json", pod);
        assertThat(response.isOk()).withFailMessage(response::message).isTrue();
        return response.json().path("spec");
    }

    /** Does the work of the admission plugin ServiceAccount, which is off on a sandbox's hub. */
    private void mountAccountToken(ObjectNode spec) {
        String name = spec.path("serviceAccountName").asText("default");
        spec.put("serviceAccountName", name);
        ObjectRef account = new ObjectRef("v1", "ServiceAccount", namespace, name);
        eventually(() -> host.uid(account));
        boolean byDefault = host.get(account).path(AUTOMOUNT).asBoolean(true);
        if (!spec.path(AUTOMOUNT).asBoolean(byDefault)) {
            return;
        }
        spec.withArrayProperty("volumes")
                .add(TestCluster.yaml(
                        "{name: api-access, projected: {sources: [serviceAccountToken: {path: token}]}}"));
        for (String containers : List.of("initContainers", "containers")) {
            for (JsonNode container : spec.path(containers)) {
                container
                        .withArrayProperty("volumeMounts")
                        .addObject()
                        .put("name", "api-access")
                        .put("mountPath", ACCOUNT);
            }
        }
    }

    private ChildProcess launch(JsonNode container, Map<String, Path> folders) {
        Map<String, Path> mounts = new HashMap<>();
        for (JsonNode mount : container.path("volumeMounts")) {
            mounts.put(
                    mount.path("mountPath").asText(),
                    folders.get(mount.path("name").asText()));
        }
        Map<String, String> env = new HashMap<>();
        env.put("KUBERNETES_SERVICE_HOST", host.address().getHost());
        env.put("KUBERNETES_SERVICE_PORT", String.valueOf(host.address().getPort()));
        if (mounts.containsKey(ACCOUNT)) {
            String own = mounts.get(ACCOUNT).resolve("kubeconfig").toString();
            // For an agent, the pod's own cluster is the edge.
            env.put(container.at("/args/0").asText().equals("agent") ? "DROVER_EDGE_KUBECONFIG" : "KUBECONFIG", own);
        }
        for (JsonNode variable : container.path("env")) {
            String value = valueOf(variable, env);
            env.put(variable.path("name").asText(), mount(network.rewriteSetting(container, value), mounts));
        }
        List<String> arguments = container
                .path("args")
                .valueStream()
                .map(argument -> mount(network.rewriteSetting(container, expand(argument.asText(), env)), mounts))
                .toList();
        ChildProcess process = run(container, arguments, env);
        processes.add(process);
        return process;
    }

    private String valueOf(JsonNode variable, Map<String, String> env) {
        if (variable.at("/valueFrom/fieldRef/fieldPath").asText().equals("status.podIP")) {
            return Ports.LOOPBACK;
        }
        JsonNode source = variable.at("/valueFrom/secretKeyRef");
        if (source.isMissingNode()) {
            return expand(variable.required("value").asText(), env);
        }
        JsonNode secret = host.get(
                new ObjectRef("v1", "Secret", namespace, source.path("name").asText()));
        String encoded =
                secret.path("data").required(source.path("key").asText()).asText();
        return new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
    }

    /** Drover's image runs the jar, by default with {@code run}. Any other image runs the program of its own name. */
    private ChildProcess run(JsonNode container, List<String> arguments, Map<String, String> env) {
        String image = container.path("image").asText().replaceAll("^.*/|:.*$", "");
        if (image.equals("drover")) {
            assertThat(container.has("command"))
                    .as("the entry point is replaced")
                    .isFalse();
            return ChildProcess.drover(arguments.isEmpty() ? List.of("run") : arguments, env);
        }
        assertThat(container.path("command")).extracting(JsonNode::asText).containsExactly(image);
        return new ChildProcess(Stream.concat(Stream.of(programs.get(image)), arguments.stream()), env);
    }

    private static String expand(String text, Map<String, String> env) {
        return REFERENCE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) == null ? "$" : env.getOrDefault(found.group(1), found.group())));
    }

    private static String mount(String setting, Map<String, Path> mounts) {
        return PATH.matcher(setting)
                .replaceFirst(path -> Matcher.quoteReplacement(mounts.keySet().stream()
                        .filter(Path.of(path.group())::startsWith)
                        .findFirst()
                        .map(root -> mounts.get(root) + path.group().substring(root.length()))
                        .orElse(path.group())));
    }
}
