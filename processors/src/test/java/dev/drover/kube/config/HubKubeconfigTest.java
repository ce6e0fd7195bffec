package dev.drover.kube.config;

import static dev.drover.kube.config.KubeconfigSamples.SERVER;
import static dev.drover.kube.config.KubeconfigSamples.TOKEN;
import static dev.drover.kube.config.KubeconfigSamples.named;
import static dev.drover.kube.config.KubeconfigSamples.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.core.Json;
import io.fabric8.kubernetes.client.Config;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HubKubeconfigTest {
    @TempDir
    Path folder;

    private final Map<String, String> env = new HashMap<>();

    @Test
    void theFlagOutranksTheVariableWhichOutranksTheHomeFolder() throws IOException {
        write(".kube/config", with(SERVER, "token: home"));
        env.put("HOME", folder.toString());
        assertThat(load(null, null).getOauthToken()).isEqualTo("home");
        env.put("KUBECONFIG", write("variable", with(SERVER, "token: variable")).toString());
        assertThat(load(null, null).getOauthToken()).isEqualTo("variable");
        assertThat(load(write("flag", with(SERVER, "token: flag")), null).getOauthToken())
                .isEqualTo("flag");
    }

    @Test
    void listedFilesAreMergedAndEachResolvesItsOwnPaths() throws IOException {
        write("b/token", "beside-b");
        Path first = write("a/config", named("a", SERVER, "token: first"));
        Path shadowed = write("shadowed", named("a", SERVER, "token: second"));
        Path last = write("b/config", named("b", SERVER, "tokenFile: token"));
        env.put(
                "KUBECONFIG",
                String.join(
                        File.pathSeparator,
                        folder.resolve("absent").toString(),
                        write("empty", "").toString(),
                        first.toString(),
                        shadowed.toString(),
                        last.toString()));
        assertThat(load(null, null).getOauthToken()).isEqualTo("first");
        assertThat(load(null, "b").getOauthTokenProvider().getToken()).isEqualTo("beside-b");
    }

    @Test
    void withNoKubeconfigThereIsNoHub() {
        env.put("HOME", folder.toString());
        assertThatThrownBy(() -> load(null, null)).hasMessageContainingAll("no kubeconfig", "--kubeconfig");
    }

    @Test
    void aMissingFileOrContextIsNamed() throws IOException {
        assertThatThrownBy(() -> load(folder.resolve("absent"), null))
                .hasMessageContainingAll("absent", "does not exist");
        Path file = write("config", with(SERVER, TOKEN));
        assertThatThrownBy(() -> load(file, "other")).hasMessageContaining("no context \"other\"");
    }

    @Test
    void aFileThatPowerShellWroteIsRead() throws IOException {
        Path file = Files.writeString(folder.resolve("config"), with(SERVER, TOKEN), StandardCharsets.UTF_16);
        assertThat(load(file, null).getOauthToken()).isEqualTo("s3cret");
    }

    @Test
    void theFilesThatItNamesMayStartWithAByteOrderMark() throws IOException {
        for (String name : List.of("rsa.crt", "rsa-pkcs1.key")) {
            write(name, "\uFEFF" + new String(KubeconfigSamples.pem(name), StandardCharsets.US_ASCII));
        }
        write("token", "\uFEFFs3cret\r\n");
        String user = "client-certificate: rsa.crt, client-key: rsa-pkcs1.key, tokenFile: token";
        Config config = load(write("config", with(SERVER + ", certificate-authority: rsa.crt", user)), null);
        assertThat(config.getCaCertData()).isEqualTo(KubeconfigSamples.data("rsa.crt"));
        assertThat(config.getClientCertData()).isEqualTo(KubeconfigSamples.data("rsa.crt"));
        assertThat(config.getOauthTokenProvider().getToken()).isEqualTo("s3cret");
    }

    @Test
    void aPodUsesItsServiceAccountUnlessAnotherClusterWasAskedFor() throws IOException {
        write("account/token", "pod-token");
        Files.write(folder.resolve("account/ca.crt"), KubeconfigSamples.pem("ec.crt"));
        env.putAll(Map.of("KUBERNETES_SERVICE_HOST", "::1", "KUBERNETES_SERVICE_PORT", "6443"));
        Config config = load(null, null);
        assertThat(config.getMasterUrl()).isEqualTo("https://[::1]:6443/");
        assertThat(config.getOauthTokenProvider().getToken()).isEqualTo("pod-token");

        env.put("KUBECONFIG", folder.resolve("absent").toString());
        assertThatThrownBy(() -> load(null, null)).hasMessageContaining("no kubeconfig");
    }

    @Test
    void aPluginBesideTheKubeconfigGetsItsArgumentsAsText() throws IOException {
        plugin("printf '{\"status\": {\"token\": \"%s %s\"}}' \"$1\" \"$WHO\"");
        Path file = write(
                "config", with(SERVER, "exec: {command: ./plugin, args: ['$(id);*'], env: [{name: WHO, value: me}]}"));
        assertThat(load(file, null).getOauthTokenProvider().getToken()).isEqualTo("$(id);* me");
    }

    @Test
    void aPluginThatAsksIsToldOfTheClusterAndItsExtension() throws IOException {
        plugin("printf %s \"$KUBERNETES_EXEC_INFO\" > \"$0.info\"; echo 'status: {token: t}'");
        String cluster = SERVER + ", tls-server-name: kubernetes, extensions: [{name: other, extension: {a: b}},"
                + " {name: client.authentication.k8s.io/exec, extension: {audience: '7', port: 7, on: true}}]";

        load(write("config", with(cluster, "exec: {command: ./plugin, provideClusterInfo: true}")), null);

        assertThat(Json.parse(Files.readString(folder.resolve("plugin.info"))).at("/spec/cluster"))
                .isEqualTo(Json.parse("""
                        {"server": "https://127.0.0.1:6443", "tls-server-name": "kubernetes",
                         "config": {"audience": "7", "port": 7, "on": true}}"""));
    }

    @Test
    void yamlMergeKeysAreExpanded() throws IOException {
        String text = "shared: &shared {token: merged, as: ann}\n" + with(SERVER, "<<: *shared, as: bob");

        Config config = load(write("config", text), null);

        assertThat(config.getOauthToken()).isEqualTo("merged");
        assertThat(config.getImpersonateUsername()).isEqualTo("bob");
    }

    @Test
    void aPluginThatFailsIsNamedWithoutItsOutput() throws IOException {
        Path file = write("config", with(SERVER, "exec: {command: ./plugin}"));
        assertThatThrownBy(() -> load(file, null)).hasMessageContainingAll("./plugin", "cannot be started");
        plugin("echo s3cret; exit 3");
        assertThatThrownBy(() -> load(file, null))
                .hasMessageContaining("exit code 3")
                .hasMessageNotContaining("s3cret");
    }

    private void plugin(String script) throws IOException {
        Files.setPosixFilePermissions(
                write("plugin", "#!/bin/sh\n" + script + "\n"), PosixFilePermissions.fromString("rwx------"));
    }

    private Config load(Path file, String context) {
        return HubKubeconfig.load(
                Optional.ofNullable(file), Optional.ofNullable(context), env, folder.resolve("account"));
    }

    private Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
