package dev.drover.itest.support;

import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs kubectl and drover with only a ServiceAccount's token, in a context that has the account's namespace. */
public record TeamAccount(TestCluster hub, Path kubeconfig) {
    /** Makes the kubeconfig as docs/guides/teams.md does. */
    public static TeamAccount of(TestCluster hub, String namespace, String name, Path folder) throws IOException {
        String token =
                hub.kubectl("-n", namespace, "create", "token", name).orFail().strip();
        String config = hub.kubectl("config", "view", "--minify", "--flatten").orFail();
        TeamAccount account = new TeamAccount(hub, Files.writeString(folder.resolve(name + ".kubeconfig"), config));
        account.kubectl("config", "unset", "users").orFail();
        account.kubectl("config", "set-credentials", name, "--token", token).orFail();
        account.kubectl("config", "set-context", "--current", "--user", name, "--namespace", namespace)
                .orFail();
        return account;
    }

    public ChildProcess.Exit kubectl(Object... arguments) {
        return hub.kubectlWith(kubeconfig, arguments);
    }

    public ChildProcess.Exit drover(Object... arguments) {
        List<Object> words = new ArrayList<>(List.of(arguments));
        words.addAll(List.of("--kubeconfig", kubeconfig));
        return ChildProcess.drover(words, Map.of()).awaitExit();
    }
}
