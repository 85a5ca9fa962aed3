package io.dunlin.cli.status;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import io.dunlin.core.survey.Diagnosis;
import io.dunlin.core.survey.Finding;
import io.dunlin.core.survey.MeshReport;
import java.util.Locale;

/** Reports as JSON: the records' components, named in lower case with underscores. */
public final class Json {
  private static final JsonSerializer<Enum<?>> LOWER_CASE =
      (choice, type, context) -> new JsonPrimitive(choice.name().toLowerCase(Locale.ROOT));

  private static final Gson GSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .registerTypeHierarchyAdapter(Enum.class, LOWER_CASE)
          .disableHtmlEscaping()
          .create();

  private Json() {}

  public static String of(MeshReport mesh) {
    JsonObject json = GSON.toJsonTree(mesh).getAsJsonObject();
    json.add("findings", GSON.toJsonTree(Diagnosis.ofMesh(mesh)));
    return GSON.toJson(json);
  }

  public static String of(String destination, Finding finding) {
    JsonObject json = GSON.toJsonTree(finding).getAsJsonObject();
    json.addProperty("destination", destination);
    return GSON.toJson(json);
  }
}
