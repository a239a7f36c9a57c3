using Shop.Grpc;

public class Uses(Basket.BasketClient client) : Basket.BasketBase
{
    public Item Make(int id) => new Item { ProductId = id, Rank = null, Md5Sum = true }; // expect pure no-throws
    public Item Named(string name) => new Item { Item_ = name }; // expect pure throws
    public long Imported(Item item) => item.Price.Units + item.Rank.Value; // expect pure
    public bool Nested(Item item) => item.Note.HasText && item.ChoiceCase == Item.ChoiceOneofCase.Note; // expect pure
    public object Levels() => (Item.Types.StockLevel.None, Item.Types.StockLevel._2Left, Item.Types.StockLevel.SoldOut); // expect pure
    public void Change(Item item) => item.Price.Units++; // expect impure writes-argument
    public void ChangeCopy(Item item) => item.Clone().Price.Units++; // expect pure
    public object Collections(Cart cart) => (cart.Items, cart.Notes); // expect pure
    public object Absent() => new Commented(); // expect unknown
    public Item Blocking(Item item) => client.Get(item); // expect impure io
    public object Asynchronous(Item item) => client.GetAsync(item, deadline: null); // expect impure io
    public object Streams(Item item) => client.Watch(item); // expect impure io
    public object Duplex() => client.Chat(); // expect impure io
    public object Unimplemented(Item item) => base.Get(item, null); // expect pure throws
}
