import { permissionModes, rootAddress } from "../../api/records";
import type { Fleet } from "../../model/fleet";
import { keptForm } from "../../model/form";
import { go, href } from "../../model/route";
import { Form } from "../../ui/controls";
import { BubbleField } from "./bubble_field";

export function Spawn({ fleet, close }: { fleet: Fleet; close: () => void }) {
  const form = keptForm(`spawn ${fleet.dir}`, {
    persona: "",
    prompt: "",
    parent: "",
    dir: "",
    model: "",
    provider: "",
    worktree: "",
    permissions: "",
    node: "",
  });
  async function spawn() {
    const given = Object.fromEntries(Object.entries(form.values).filter(([, value]) => value !== ""));
    const { persona } = form.values;
    const { address } = await form.submit((request_id) =>
      fleet.call("Fleet/Spawn", { parent: rootAddress, ...given, persona, request_id }),
    );
    close();
    go(href("fleet", address));
  }
  return (
    <Form verb="Spawn" run={spawn}>
      <label>
        Persona
        <input required autocapitalize="off" {...form.bind("persona")} />
      </label>
      <label>
        Prompt
        <textarea rows={5} {...form.bind("prompt")} />
      </label>
      <div class="pair">
        <BubbleField fleet={fleet} label="Parent" placeholder="root" {...form.bind("parent")} />
        <label>
          Folder
          <input placeholder="The parent's" autocapitalize="off" {...form.bind("dir")} />
        </label>
        <label>
          Worktree's branch
          <input placeholder="None" autocapitalize="off" {...form.bind("worktree")} />
        </label>
        <label>
          Provider
          <input placeholder="The model's" autocapitalize="off" {...form.bind("provider")} />
        </label>
        <label>
          Model
          <input placeholder="The fleet's default" autocapitalize="off" {...form.bind("model")} />
        </label>
        <label>
          Permissions
          <select {...form.bind("permissions")}>
            <option value="">The fleet's default</option>
            {permissionModes.map((name) => (
              <option>{name}</option>
            ))}
          </select>
        </label>
        {fleet.nodes.value.length > 1 && (
          <label>
            Node
            <select {...form.bind("node")}>
              <option value="">The gateway's</option>
              <option value="auto">The one with most free memory</option>
              {fleet.nodes.value.map(({ name }) => (
                <option>{name}</option>
              ))}
            </select>
          </label>
        )}
      </div>
    </Form>
  );
}
