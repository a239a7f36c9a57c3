public class PlayerController
{
    public void Jump(Result result) => result.Map("jumped", () => 1);
}
